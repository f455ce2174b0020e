package sysy.pipeline;

import java.util.Collection;

/** The options name a pass, allocator or scheduler that does not exist, or ask for something impossible. */
public final class OptionException extends RuntimeException {
    private static final long serialVersionUID = 1L;

    public OptionException(String message) {
        super(message);
    }

    public static OptionException unknown(String what, String name, Collection<String> known) {
        return new OptionException("there is no " + what + " '" + name + "'; choose from " + String.join(", ", known));
    }
}
