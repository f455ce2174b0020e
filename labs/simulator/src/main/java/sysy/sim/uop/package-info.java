/**
 * A program in the form that the simulator runs: straight segments of micro-operations on an array of 64-bit cells.
 * What each micro-operation computes is defined here once, for both the interpreter and the bytecode compiler.
 */
package sysy.sim.uop;
