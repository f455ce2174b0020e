package sysy.source;

/** An error message with its source location. Lines and columns are 1-based, and columns count code points. */
public record Diagnostic(int line, int column, String message) {
    /** The maximum number of code points of the source line that are shown on each side of the caret. */
    private static final int CONTEXT_WIDTH = 80;

    /** Matches the control characters that must not be written to a terminal. */
    private static final String CONTROL_CHARACTER_REGEX = "[\\p{Cc}&&[^\t\n]]";

    /** Formats this as {@code file:line:column: error: ...}, followed by the line of {@code source} and a caret. */
    public String render(Source source) {
        int[] text = source.line(line).codePoints().toArray();
        int caret = Math.max(0, Math.min(column - 1, text.length));
        int from = Math.max(0, caret - CONTEXT_WIDTH);
        int to = Math.min(text.length, caret + CONTEXT_WIDTH);
        String excerpt = new String(text, from, to - from).replaceAll(CONTROL_CHARACTER_REGEX, " ");
        // Tabs are preserved and a full-width character takes two columns, which aligns the caret in a terminal.
        String indent = new String(text, from, caret - from)
                .replaceAll("[\\p{IsHan}\\u3000-\\u303F\\uFF01-\\uFF60]", "  ")
                .replaceAll("[^\t]", " ");
        String heading = source.name() + ":" + line + ":" + column + ": error: "
                + message.replaceAll(CONTROL_CHARACTER_REGEX, " ");
        return text.length == 0 ? heading : heading + "\n" + excerpt + "\n" + indent + "^";
    }
}
