/** Runs a test suite on a submission and computes its score. */
package sysy.grader.grading;
