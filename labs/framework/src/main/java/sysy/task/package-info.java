/**
 * The extension points of the back end: one interface per task, which both the reference solution and the student
 * implement. An implementation has a public no-argument constructor and is registered with {@code @AutoService}.
 * One instance processes every function of a program, so it should keep no state between calls.
 */
package sysy.task;
