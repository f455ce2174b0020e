/** Parses GNU assembly files, from this compiler or another, into MIR functions and laid-out data. */
package sysy.asm;
