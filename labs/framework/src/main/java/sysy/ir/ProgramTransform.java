package sysy.ir;

/**
 * The transformation that an IR pass applies, without its name and pipeline position. It keeps no state between
 * runs, produces IR that passes the verifier, and is correct whichever other passes are disabled.
 */
public interface ProgramTransform {
    /** Rewrites {@code program} in place. */
    void run(Program program);
}
