package sysy.source;

/** The size limits on input. The manual's page on the language states the same values. */
public final class Limits {
    public static final int FILE_BYTES = 64 << 20;

    /** The maximum combined nesting depth of statements, expressions and initializers. */
    public static final int NESTING = 10_000;

    /**
     * The maximum loop nesting depth. Each loop's variables are live through all of its inner loops, so compile
     * time is quadratic in the depth.
     */
    public static final int LOOP_NESTING = 1_000;

    /**
     * The maximum total size of the globals, which share the 4 GiB range of {@code adrp} with the code
     * and libc.
     */
    public static final long GLOBAL_BYTES = 3L << 30;

    /** The maximum total size of one function's local variables. */
    public static final long FRAME_BYTES = 1L << 30;

    private Limits() {}
}
