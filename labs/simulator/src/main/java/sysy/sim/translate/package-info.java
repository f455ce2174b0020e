/**
 * Turns MIR and assembly into micro-operations. The meaning of each AArch64 instruction is written here, once, and so
 * are the rules of the calling convention that the simulator enforces.
 */
package sysy.sim.translate;
