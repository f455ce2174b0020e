package sysy.sim.uop;

import org.jspecify.annotations.Nullable;

/** The program cannot be linked or translated. */
public final class InvalidCodeException extends RuntimeException {
    private static final long serialVersionUID = 1L;

    private final transient @Nullable InstrLocation site;

    public InvalidCodeException(String message, @Nullable InstrLocation site) {
        super(message);
        this.site = site;
    }

    public @Nullable InstrLocation site() {
        return site;
    }
}
