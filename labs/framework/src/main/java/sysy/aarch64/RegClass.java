package sysy.aarch64;

/** A register class. Values of different classes never interfere, since the classes share no register. */
public enum RegClass {
    /** x0 to x30: integers and addresses. */
    INT,
    /** v0 to v31: floats and vectors. */
    FLOAT
}
