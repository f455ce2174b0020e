/** Extracts and compiles a submission's sources, and checks the classes against the layering rules. */
package sysy.grader.submission;
