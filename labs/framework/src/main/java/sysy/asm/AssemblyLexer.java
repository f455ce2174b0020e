package sysy.asm;

import java.io.ByteArrayOutputStream;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import sysy.aarch64.SyntaxException;

/** Lexical analysis of GNU assembly: comments, statement separators and string literals. */
public final class AssemblyLexer {
    /** A directive or an instruction with any preceding labels, without comments or surrounding whitespace. */
    public record Statement(String text, int line) {}

    private AssemblyLexer() {}

    public static List<Statement> splitStatements(String text) {
        List<Statement> statements = new ArrayList<>();
        StringBuilder current = new StringBuilder();
        int line = 1;
        int i = 0;
        while (i <= text.length()) {
            char c = i < text.length() ? text.charAt(i) : '\n';
            int next = i + 1;
            if (c == '\n' || c == ';') {
                String statement = current.toString().strip();
                if (!statement.isEmpty()) {
                    statements.add(new Statement(statement, line));
                }
                current.setLength(0);
                line += c == '\n' ? 1 : 0;
            } else if ((c == '/' && text.startsWith("//", i)) || (c == '#' && current.isEmpty())) {
                next = findOrEnd(text, "\n", i);
            } else if (c == '/' && text.startsWith("/*", i)) {
                next = Math.min(text.length(), findOrEnd(text, "*/", i + 2) + 2);
                line += (int) text.substring(i, next)
                        .chars()
                        .filter(character -> character == '\n')
                        .count();
            } else if (c == '"') {
                next = findEndOfString(text, i);
                current.append(text, i, next);
            } else if (!current.isEmpty() || !Character.isWhitespace(c)) {
                current.append(c);
            }
            i = next;
        }
        return statements;
    }

    private static int findOrEnd(String text, String delimiter, int from) {
        int index = text.indexOf(delimiter, from);
        return index < 0 ? text.length() : index;
    }

    private static int findEndOfString(String text, int quoteIndex) {
        int i = quoteIndex + 1;
        while (i < text.length() && text.charAt(i) != '"' && text.charAt(i) != '\n') {
            i += text.charAt(i) == '\\' ? 2 : 1;
        }
        return i < text.length() && text.charAt(i) == '"' ? i + 1 : Math.min(i, text.length());
    }

    static boolean isNamePart(char c) {
        return Character.isLetterOrDigit(c) || c == '_' || c == '.' || c == '$';
    }

    /** Returns the bytes of the double-quoted {@code literal}, with its escape sequences decoded. */
    static byte[] parseString(String literal) {
        if (literal.length() < 2
                || !literal.startsWith("\"")
                || findEndOfString(literal + " ", 0) != literal.length()) {
            throw new SyntaxException("expected one string in double quotes");
        }
        byte[] text = literal.substring(1, literal.length() - 1).getBytes(StandardCharsets.UTF_8);
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        int i = 0;
        while (i < text.length) {
            int value = text[i++];
            if (value == '\\' && i < text.length) {
                int radix = text[i] == 'x' ? 16 : 8;
                int start = radix == 16 ? ++i : i;
                value = 0;
                while (i < text.length && (radix == 16 || i < start + 3) && Character.digit(text[i], radix) >= 0) {
                    value = value * radix + Character.digit(text[i++], radix);
                }
                if (i == start && radix == 8) {
                    int escapeIndex = "bfnrtv".indexOf(text[i++]);
                    value = escapeIndex < 0 ? text[start] : "\b\f\n\r\t\013".charAt(escapeIndex);
                }
            }
            bytes.write(value);
        }
        return bytes.toByteArray();
    }
}
