package sysy.aarch64;

/** An instruction property beyond its operand uses and defs, comparable to LLVM's instruction description flags. */
public enum Effect {
    SETS_FLAGS,
    READS_FLAGS,
    LOADS,
    STORES,
    /** A conditional branch: transfers control to a label or falls through. */
    BRANCHES,
    /** An unconditional branch to a label. */
    JUMPS,
    CALLS,
    /** Exits the function, as a return or tail call does. The epilogue must precede it. */
    EXITS,
    /** A pseudo-instruction: it expands to one or more machine instructions and never appears in assembly. */
    PSEUDO
}
