/** Builds the release artifacts: the students' repository and the bundles for grading platforms. */
package sysy.grader.release;
