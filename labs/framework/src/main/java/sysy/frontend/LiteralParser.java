package sysy.frontend;

import java.nio.charset.StandardCharsets;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.antlr.v4.runtime.Token;
import sysy.ir.Constant;

/** Parses integer and string literals. */
final class LiteralParser {
    private static final String ESCAPE_LETTERS = "abfnrtv\\'\"?";
    private static final String ESCAPE_VALUES = "\007\b\f\n\r\t\013\\'\"?";

    private LiteralParser() {}

    /**
     * Returns the value of the integer literal {@code token}. A value from 2^31 to 2^32 - 1 wraps, so that
     * {@code -2147483648} and {@code 0xFFFFFFFF} are accepted.
     */
    static Constant parseInteger(Token token, DiagnosticCollector errors) {
        String text = token.getText();
        boolean isHex = text.length() > 1 && Character.toLowerCase(text.charAt(1)) == 'x';
        int radix = isHex ? 16 : text.charAt(0) == '0' ? 8 : 10;
        try {
            return Constant.ofInt(Integer.parseUnsignedInt(text.substring(isHex ? 2 : 0), radix));
        } catch (NumberFormatException e) {
            errors.report(token, DiagnosticCollector.quoteToken(token) + " does not fit in 32 bits");
            return Constant.ofInt(1);
        }
    }

    /** Returns the UTF-8 bytes of the string literal {@code token}, one per char, with C's escapes decoded. */
    static String parseString(Token token, DiagnosticCollector errors) {
        if (token.getText().contains("\uFFFD")) {
            errors.report(token, "this string has bytes that are not UTF-8; save the file as UTF-8");
        }
        String text = new String(token.getText().getBytes(StandardCharsets.UTF_8), StandardCharsets.ISO_8859_1);
        return Pattern.compile("\\\\(?:([0-7]{1,3})|x(\\p{XDigit}{1,2})|(.))", Pattern.DOTALL)
                .matcher(text.substring(1, text.length() - 1))
                .replaceAll(escape -> {
                    int value;
                    if (escape.group(1) != null) {
                        value = Integer.parseInt(escape.group(1), 8) & 0xFF;
                    } else if (escape.group(2) != null) {
                        value = Integer.parseInt(escape.group(2), 16);
                    } else if (ESCAPE_LETTERS.contains(escape.group(3))) {
                        value = ESCAPE_VALUES.charAt(ESCAPE_LETTERS.indexOf(escape.group(3)));
                    } else {
                        errors.report(token, "unknown escape '" + escape.group() + "' in this string");
                        value = '?';
                    }
                    return Matcher.quoteReplacement(Character.toString(value));
                });
    }
}
