package sysy.util;

/** A fatal error that the command's user can correct. The message is printed unchanged. */
public final class CommandException extends RuntimeException {
    private static final long serialVersionUID = 1L;

    public CommandException(String message) {
        super(message);
    }
}
