package sysy.fuzz.generator;

/** The category of language constructs that the generator favors in a program. */
public enum Theme {
    /** Arithmetic, conditions and branches. */
    SCALARS,
    /** High register pressure: many values that are live through loops and across calls. */
    PRESSURE,
    /** Functions with many parameters. */
    CALLS,
    /** Tail calls, accumulators and overlapping subproblems. */
    RECURSION,
    /** Counted loops of every form over arrays, which may alias. */
    LOOPS,
    /** The rectangular loop nests of numerical code. */
    NESTS
}
