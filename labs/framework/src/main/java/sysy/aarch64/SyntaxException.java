package sysy.aarch64;

/** A syntax error in MIR or assembly text. The caller that knows the file and line adds the source location. */
public final class SyntaxException extends RuntimeException {
    private static final long serialVersionUID = 1L;

    public SyntaxException(String message) {
        super(message);
    }
}
