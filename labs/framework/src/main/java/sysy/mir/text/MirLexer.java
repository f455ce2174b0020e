package sysy.mir.text;

import java.util.ArrayDeque;
import java.util.Collections;
import java.util.Deque;
import java.util.Locale;
import java.util.StringJoiner;
import java.util.regex.Pattern;
import sysy.aarch64.OperandParser;
import sysy.aarch64.SyntaxException;

/** A lexer for the whitespace-separated tokens of one line of MIR. */
final class MirLexer {
    private static final Pattern WHITESPACE = Pattern.compile("\\s+");

    private final Deque<String> remainingTokens = new ArrayDeque<>();

    MirLexer(String line) {
        if (!line.isBlank()) {
            Collections.addAll(remainingTokens, WHITESPACE.split(line.strip(), -1));
        }
    }

    boolean hasNext() {
        return !remainingTokens.isEmpty();
    }

    String nextToken(String description) {
        if (remainingTokens.isEmpty()) {
            throw new SyntaxException("expected " + description + " before the end of the line");
        }
        return remainingTokens.removeFirst();
    }

    /** Consumes the next token if it equals {@code token}, and returns whether it did. */
    boolean accept(String token) {
        return token.equals(remainingTokens.peekFirst()) && remainingTokens.pollFirst() != null;
    }

    MirLexer expect(String token) {
        String actual = nextToken("'" + token + "'");
        if (!actual.equals(token)) {
            throw new SyntaxException("expected '" + token + "' but found '" + actual + "'");
        }
        return this;
    }

    void expectEnd() {
        if (hasNext()) {
            throw new SyntaxException("unexpected '" + remainingTokens.peekFirst() + "'");
        }
    }

    long parseNumber(long min, long max) {
        long value = OperandParser.integer(nextToken("a number"));
        if (value < min || value > max) {
            throw new SyntaxException(value + " is not between " + min + " and " + max);
        }
        return value;
    }

    int parseNonNegativeInt(int max) {
        return (int) parseNumber(0, max);
    }

    int parseAlignment() {
        int bytes = parseNonNegativeInt(4096);
        if (Integer.bitCount(bytes) != 1) {
            throw new SyntaxException("an alignment must be a power of two, not " + bytes);
        }
        return bytes;
    }

    double parseProbability() {
        String token = nextToken("a probability");
        if (token.matches("[0-9]+(\\.[0-9]+)?(E-[0-9]{1,3})?") && Double.parseDouble(token) <= 1) {
            return Double.parseDouble(token);
        }
        throw new SyntaxException("expected a probability from 0 to 1 but found '" + token + "'");
    }

    /** Returns the element of {@code constants} whose lower-case name is {@code token}. */
    static <E extends Enum<E>> E parseEnum(String token, E[] constants) {
        StringJoiner names = new StringJoiner(", ");
        for (E constant : constants) {
            String name = constant.name().toLowerCase(Locale.ROOT);
            if (name.equals(token)) {
                return constant;
            }
            names.add(name);
        }
        throw new SyntaxException("expected one of " + names + " but found '" + token + "'");
    }
}
