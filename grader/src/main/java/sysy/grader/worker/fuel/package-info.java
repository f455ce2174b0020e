/**
 * The counter that instrumented code calls. A worker loads this package as part of {@code java.base}, so that the JDK's
 * instrumented classes can call it too.
 */
package sysy.grader.worker.fuel;
