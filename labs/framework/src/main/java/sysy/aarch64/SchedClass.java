package sysy.aarch64;

/**
 * A scheduling class: instructions with the same functional unit and latency. A machine model has a timing for
 * each.
 */
public enum SchedClass {
    ALU,
    ALU_SHIFTED,
    SHIFT,
    MULTIPLY,
    DIVIDE,
    LOAD,
    LOAD_INDEXED,
    LOAD_PAIR,
    STORE,
    STORE_PAIR,
    FLOAT_ALU,
    FLOAT_MULTIPLY,
    FLOAT_DIVIDE,
    FLOAT_COMPARE,
    FLOAT_TRANSFER,
    FLOAT_CONVERT,
    VECTOR_ALU,
    VECTOR_MULTIPLY,
    VECTOR_REDUCE,
    BRANCH
}
