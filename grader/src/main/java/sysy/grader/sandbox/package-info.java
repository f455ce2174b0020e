/** Starts and limits the JVMs that run a submission's code. */
package sysy.grader.sandbox;
