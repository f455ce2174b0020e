package sysy.sim.interpreter;

import java.util.Locale;
import java.util.function.Consumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** glibc's {@code printf} for the ints, floats and strings that a SysY program has. One object is one conversion. */
final class Printf {
    private static final Pattern CONVERSION =
            Pattern.compile("%(?<flags>[-+ #0]{0,9})(?<width>\\*|[0-9]{0,4})(?:\\.(?<precision>\\*|[0-9]{0,4}))?"
                    + "(?:l(?=[aefgAEFG]))?(?<kind>[diuoxXcsaefgAEFG%])");

    /** The most that a width or a precision can be, whether it is written out or is an argument. */
    private static final int MAX_WIDTH = 9_999;

    /** The variable arguments, in order. */
    interface Arguments {
        int nextInt();

        double nextDouble();

        String nextString(int maxBytes);
    }

    private final Arguments arguments;
    private final String flags;
    private final int width;

    /** Negative if there is none. */
    private final int precision;

    private final char kind;

    private Printf(Matcher parts, Arguments arguments) {
        this.arguments = arguments;
        int signedWidth = parseNumber(parts.group("width"), arguments);
        flags = parts.group("flags") + (signedWidth < 0 ? "-" : "");
        width = Math.abs(signedWidth);
        precision = parts.group("precision") == null ? -1 : parseNumber(parts.group("precision"), arguments);
        kind = parts.group("kind").charAt(0);
    }

    /** Anything after a {@code %} that is not understood is printed as it stands. */
    static void format(String format, Arguments arguments, Consumer<String> output) {
        Matcher matcher = CONVERSION.matcher(format);
        int done = 0;
        while (matcher.find()) {
            output.accept(format.substring(done, matcher.start()));
            output.accept(new Printf(matcher, arguments).convert());
            done = matcher.end();
        }
        output.accept(format.substring(done));
    }

    private static int parseNumber(String text, Arguments arguments) {
        return text.equals("*") ? Math.clamp(arguments.nextInt(), -MAX_WIDTH, MAX_WIDTH) : Integer.parseInt("0" + text);
    }

    private String convert() {
        String text = switch (kind) {
            case '%' -> "%";
            case 'c' -> pad("", String.valueOf((char) (arguments.nextInt() & 0xff)), false);
            case 's' -> pad("", arguments.nextString(precision < 0 ? Integer.MAX_VALUE : precision), false);
            case 'd', 'i' -> formatSigned(arguments.nextInt());
            case 'u', 'o', 'x', 'X' -> formatUnsigned(arguments.nextInt());
            default -> formatFloat(arguments.nextDouble());
        };
        return Character.isUpperCase(kind) ? text.toUpperCase(Locale.ROOT) : text;
    }

    private String formatSigned(int value) {
        return pad(sign(value < 0), formatDigits(Math.abs((long) value), 10), precision < 0);
    }

    private String formatUnsigned(int value) {
        int radix = kind == 'u' ? 10 : kind == 'o' ? 8 : 16;
        String digits = formatDigits(Integer.toUnsignedLong(value), radix);
        boolean needsMark = radix == 8 ? !digits.startsWith("0") : radix == 16 && value != 0;
        return pad(has('#') && needsMark ? (radix == 8 ? "0" : "0x") : "", digits, precision < 0);
    }

    private String formatDigits(long value, int radix) {
        String digits = precision == 0 && value == 0 ? "" : Long.toString(value, radix);
        return "0".repeat(Math.max(0, precision - digits.length())) + digits;
    }

    private String formatFloat(double value) {
        String text = FloatFormatter.formatMagnitude(value, Character.toLowerCase(kind), precision, has('#'));
        int mark = text.startsWith("0x") ? 2 : 0;
        String prefix = sign(FloatFormatter.isNegative(value)) + text.substring(0, mark);
        return pad(prefix, text.substring(mark), Double.isFinite(value));
    }

    private String sign(boolean isNegative) {
        return isNegative ? "-" : has('+') ? "+" : has(' ') ? " " : "";
    }

    /** Zeros go between the prefix and the body, and spaces outside both. */
    private String pad(String prefix, String body, boolean takesZeros) {
        int padding = Math.max(0, width - prefix.length() - body.length());
        if (has('-')) {
            return prefix + body + " ".repeat(padding);
        }
        return takesZeros && has('0') ? prefix + "0".repeat(padding) + body : " ".repeat(padding) + prefix + body;
    }

    private boolean has(char flag) {
        return flags.indexOf(flag) >= 0;
    }
}
