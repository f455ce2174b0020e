/** Compares a submission's output with the reference's, and attributes the excess cost to its causes. */
package sysy.grader.diff;
