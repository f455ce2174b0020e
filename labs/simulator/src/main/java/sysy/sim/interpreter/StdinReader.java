package sysy.sim.interpreter;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;

/** Standard input, read as glibc's {@code getchar} and {@code scanf} read it. A number that cannot be read is 0. */
final class StdinReader {
    private static final int EOF = -1;

    private final InputStream stream;
    private final StdoutBuffer output;
    private final byte[] buffer = new byte[8192];
    private int position;
    private int length;

    /** @param output flushed before waiting, so that a prompt shows */
    StdinReader(InputStream stream, StdoutBuffer output) {
        this.stream = stream;
        this.output = output;
    }

    int readChar() {
        int next = peek();
        position += next == EOF ? 0 : 1;
        return next;
    }

    /** {@code %d}: a number too large for a long saturates, and is then cut to 32 bits. */
    int readInt() {
        boolean isNegative = readSign();

        long value = 0;
        while (isDigit(10)) {
            int digit = readChar() - '0';
            value = value < (Long.MIN_VALUE + digit) / 10 ? Long.MIN_VALUE : value * 10 - digit;
        }
        return (int) (isNegative ? value : -Math.max(value, -Long.MAX_VALUE));
    }

    /** {@code %a}, which takes decimal too. The result is the float's bits. */
    int readFloatBits() {
        int sign = readSign() ? Integer.MIN_VALUE : 0;
        if (Character.isLetter(peek())) {
            if (accept("i") && accept("nf")) {
                accept("inity");
                return sign | Float.floatToIntBits(Float.POSITIVE_INFINITY);
            }
            return accept("nan") ? sign | Float.floatToIntBits(Float.NaN) : 0;
        }
        boolean hasZero = accept("0");
        int radix = hasZero && accept("x") ? 16 : 10;
        String whole = readDigits(radix);
        String fraction = accept(".") ? readDigits(radix) : "";
        if (!hasZero && whole.isEmpty() && fraction.isEmpty()) {
            return 0;
        }
        String marker = radix == 16 ? "p" : "e";
        String exponent = "0";
        if (accept(marker)) {
            exponent = (!accept("+") && accept("-") ? "-0" : "0") + readDigits(10);
        }
        String text = (radix == 16 ? "0x0" : "0") + whole + "." + fraction + marker + exponent;
        return sign | Float.floatToIntBits(Float.parseFloat(text));
    }

    /** Skips white space and a sign, and tells whether it was a minus. */
    private boolean readSign() {
        while (peek() == ' ' || (peek() >= '\t' && peek() <= '\r')) {
            position++;
        }
        return (peek() == '+' || peek() == '-') && readChar() == '-';
    }

    private String readDigits(int radix) {
        StringBuilder digits = new StringBuilder();
        while (isDigit(radix)) {
            digits.append((char) readChar());
        }
        return digits.toString();
    }

    private boolean isDigit(int radix) {
        return peek() != EOF && Character.digit(peek(), radix) >= 0;
    }

    /** Consumes as much of a lower-case word as matches in either case. */
    private boolean accept(String word) {
        for (int i = 0; i < word.length(); i++) {
            if (peek() == EOF || Character.toLowerCase(peek()) != word.charAt(i)) {
                return false;
            }
            position++;
        }
        return true;
    }

    private int peek() {
        if (position == length) {
            output.flush();
            try {
                length = stream.read(buffer);
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
            position = 0;
        }
        return length < 0 ? EOF : buffer[position] & 0xff;
    }
}
