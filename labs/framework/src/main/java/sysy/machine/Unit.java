package sysy.machine;

/** A kind of functional unit (a processor resource in LLVM). A core has zero or more of each kind. */
public enum Unit {
    ALU,
    MULTIPLIER,
    DIVIDER,
    /** The load unit. On a core with a single load/store unit, it also executes stores. */
    LOAD,
    STORE,
    BRANCH,
    FLOAT,
    FLOAT_MULTIPLIER,
    FLOAT_DIVIDER
}
