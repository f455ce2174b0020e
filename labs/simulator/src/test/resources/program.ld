/* Gathers the program's own code in one section, apart from the runtime and libc. */
SECTIONS { .program : { program.o(.text .text.*) } } INSERT AFTER .fini;
