package sysy.fuzz;

/**
 * The failure of one fuzz case.
 *
 * @param kind the failure signature, which reduction must preserve: one of the constants, the name of the pass that
 *     threw, or the class name of the exception
 */
record Failure(String kind, String description) {
    static final String HANG = "hang";
    static final String WRONG_RESULT = "wrong result";

    /** The unoptimized IR and gcc disagree, so the bug is not in the track under test. */
    static final String NO_AGREEMENT = "no agreement";

    boolean isHang() {
        return kind.equals(HANG);
    }

    boolean isReducible() {
        return !isHang() && !kind.equals(NO_AGREEMENT);
    }
}
