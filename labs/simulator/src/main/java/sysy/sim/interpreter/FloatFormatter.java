package sysy.sim.interpreter;

import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;

/** The digits of a float as glibc prints them. Java's own formats round and spell exponents differently. */
final class FloatFormatter {
    /** The hex digits after the point that a double has. */
    private static final int HEX_DIGITS = 13;

    private static final int DEFAULT_PRECISION = 6;

    private FloatFormatter() {}

    /** {@code %a}. */
    static String formatHex(double value) {
        return (isNegative(value) ? "-" : "") + formatMagnitude(value, 'a', -1, false);
    }

    static boolean isNegative(double value) {
        return Double.doubleToRawLongBits(value) < 0;
    }

    /**
     * The text without its sign.
     *
     * @param kind a, e, f or g, as in a format
     * @param precision negative if the format gives none
     * @param isAlternate the flag {@code #}, which keeps the point and the zeros after it
     */
    static String formatMagnitude(double value, char kind, int precision, boolean isAlternate) {
        if (!Double.isFinite(value)) {
            return Double.isNaN(value) ? "nan" : "inf";
        }
        String text = kind == 'a'
                ? formatHexadecimal(Math.abs(value), precision)
                : formatDecimal(Math.abs(value), kind, precision < 0 ? DEFAULT_PRECISION : precision, isAlternate);
        return isAlternate && !text.contains(".") ? text.replaceFirst("(?=[ep][-+]|$)", ".") : text;
    }

    private static String formatHexadecimal(double value, int precision) {
        int exponent = value == 0 ? 0 : Math.max(Double.MIN_EXPONENT, Math.getExponent(value));
        int kept = precision < 0 ? HEX_DIGITS : Math.min(precision, HEX_DIGITS);
        String rounded = Long.toHexString((long) Math.rint(Math.scalb(value, 4 * kept - exponent)));
        String digits = "0".repeat(kept + 1 - rounded.length()) + rounded + "0".repeat(Math.max(0, precision - kept));
        int end = digits.length();
        while (precision < 0 && end > 1 && digits.charAt(end - 1) == '0') {
            end--;
        }
        String fraction = end > 1 ? "." + digits.substring(1, end) : "";
        return "0x" + digits.charAt(0) + fraction + (exponent < 0 ? "p" : "p+") + exponent;
    }

    private static String formatDecimal(double value, char kind, int precision, boolean keepsZeros) {
        BigDecimal exact = new BigDecimal(value);
        if (kind == 'f') {
            return formatFixed(exact, precision, true);
        }
        int significant = kind == 'e' ? precision + 1 : Math.max(1, precision);
        BigDecimal rounded = exact.round(new MathContext(significant, RoundingMode.HALF_EVEN));
        int exponent = rounded.precision() - rounded.scale() - 1;
        if (kind == 'g' && exponent >= -4 && exponent < significant) {
            return formatFixed(rounded, significant - 1 - exponent, keepsZeros);
        }
        return formatFixed(rounded.movePointLeft(exponent), significant - 1, keepsZeros || kind == 'e')
                + (exponent < 0 ? "e-" : "e+")
                + (Math.abs(exponent) < 10 ? "0" : "")
                + Math.abs(exponent);
    }

    private static String formatFixed(BigDecimal value, int fractionDigits, boolean keepsZeros) {
        BigDecimal rounded = value.setScale(fractionDigits, RoundingMode.HALF_EVEN);
        return (keepsZeros ? rounded : rounded.stripTrailingZeros()).toPlainString();
    }
}
