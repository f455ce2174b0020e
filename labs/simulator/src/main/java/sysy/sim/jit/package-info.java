/** Compiles the hot parts of a long run to JVM bytecode, and moves control between those and the interpreter. */
package sysy.sim.jit;
