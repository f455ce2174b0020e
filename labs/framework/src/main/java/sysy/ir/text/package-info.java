/**
 * The textual IR: a subset of LLVM's assembly language that {@code llc} compiles and that round-trips
 * losslessly.
 */
package sysy.ir.text;
