package sysy.sim.uop;

import org.jspecify.annotations.Nullable;

/**
 * The reason why a register is undefined.
 *
 * @param register its name, or "the flags"
 * @param site the call that clobbered it, or the entry of the function that never defined it
 */
public record PoisonOrigin(
        Kind kind, String register, @Nullable InstrLocation site) {
    /** How the register became undefined. */
    public enum Kind {
        NEVER_WRITTEN,
        CLOBBERED,
        /** The upper half of v8 to v15. */
        HALF_CLOBBERED
    }
}
