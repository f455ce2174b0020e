/** Compiler fuzzing: differential testing on random programs, and test-case reduction. */
package sysy.fuzz;
