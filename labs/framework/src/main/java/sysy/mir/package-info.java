/** Machine IR (MIR): functions of basic blocks of AArch64 instructions, and utilities to analyze and edit them. */
package sysy.mir;
