package sysy.source;

import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** Signals invalid input. The message contains all diagnostics, formatted for printing. */
public final class InputException extends RuntimeException {
    private static final long serialVersionUID = 1L;

    private static final Pattern INVISIBLE_CHARACTER = Pattern.compile("[\\p{Cc}\\p{Cf}\\p{Z}&&[^ \t]]");

    private final transient List<Diagnostic> diagnostics;

    public InputException(Source source, List<Diagnostic> diagnostics) {
        super(diagnostics.stream().map(diagnostic -> diagnostic.render(source)).collect(Collectors.joining("\n")));
        this.diagnostics = List.copyOf(diagnostics);
    }

    /**
     * Creates an exception with one diagnostic. If the source line contains an invisible character, which is then
     * the likely cause, its code point is appended to {@code message}.
     */
    public InputException(Source source, int line, int column, String message) {
        this(source, List.of(new Diagnostic(line, column, message + describeInvisibleCharacter(source.line(line)))));
    }

    private static String describeInvisibleCharacter(String line) {
        Matcher matcher = INVISIBLE_CHARACTER.matcher(line);
        return matcher.find()
                ? String.format(
                        Locale.ROOT, "; the line has the invisible character U+%04X", line.codePointAt(matcher.start()))
                : "";
    }

    public List<Diagnostic> diagnostics() {
        return diagnostics;
    }
}
