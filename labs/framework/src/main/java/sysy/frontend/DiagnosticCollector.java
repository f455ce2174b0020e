package sysy.frontend;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import org.antlr.v4.runtime.Token;
import sysy.source.Diagnostic;
import sysy.source.InputException;
import sysy.source.Source;

/** Collects the diagnostics of one source file, and aborts compilation when their number reaches a limit. */
final class DiagnosticCollector {
    private static final int MAX_DIAGNOSTICS = 20;

    private final Source source;
    private final List<Diagnostic> diagnostics = new ArrayList<>();

    DiagnosticCollector(Source source) {
        this.source = source;
    }

    void report(Token token, String message) {
        report(token.getLine(), token.getCharPositionInLine() + 1, message);
    }

    void report(int line, int column, String message) {
        diagnostics.add(new Diagnostic(line, column, message));
        if (getCount() == MAX_DIAGNOSTICS) {
            throwIfAny();
        }
    }

    int getCount() {
        return diagnostics.size();
    }

    void throwIfAny() {
        if (!diagnostics.isEmpty()) {
            diagnostics.sort(Comparator.comparingInt(Diagnostic::line).thenComparingInt(Diagnostic::column));
            throw new InputException(source, diagnostics);
        }
    }

    /** Returns the text of {@code token} in quotes, truncated to 60 characters. */
    static String quoteToken(Token token) {
        String text = token.getText();
        return token.getType() == Token.EOF
                ? "the end of the file"
                : "'" + (text.length() > 60 ? text.substring(0, 60) + "..." : text) + "'";
    }
}
