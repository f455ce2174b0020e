/**
 * The AArch64 target description: registers, operands, instruction table, assembly syntax and calling convention.
 */
package sysy.aarch64;
