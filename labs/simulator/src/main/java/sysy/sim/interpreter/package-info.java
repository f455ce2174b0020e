/** The state of one run, the runtime library, and the interpreter of micro-operations. */
package sysy.sim.interpreter;
