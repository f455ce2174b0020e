/** What runs in child JVMs, and the messages that they exchange with the grader. It depends on the framework alone. */
package sysy.grader.worker;
