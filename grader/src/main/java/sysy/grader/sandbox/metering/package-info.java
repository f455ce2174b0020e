/** Instruments the bytecode that a worker runs, so that time limits count work and do not depend on the machine. */
package sysy.grader.sandbox.metering;
