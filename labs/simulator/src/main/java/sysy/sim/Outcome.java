package sysy.sim;

import java.util.Locale;

/** The termination status of a run. */
public enum Outcome {
    EXITED,
    FAULT,
    OUT_OF_FUEL;

    /** The name in a statistics file: {@code out-of-fuel}. */
    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT).replace('_', '-');
    }
}
