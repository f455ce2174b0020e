/** The test suite, the cached reference results, and the validation of each task's output. */
package sysy.grader.suite;
