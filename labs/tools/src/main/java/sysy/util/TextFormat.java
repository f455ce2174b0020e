package sysy.util;

import java.util.List;
import java.util.Locale;
import java.util.StringJoiner;

/** Formatting that does not depend on the locale. */
public final class TextFormat {
    private TextFormat() {}

    @SuppressWarnings("AnnotateFormatMethod") // The kit does not depend on Error Prone's annotations.
    public static String format(String pattern, Object... arguments) {
        return String.format(Locale.ROOT, pattern, arguments);
    }

    /** A count with its noun: "1 case", "40,000 cases". */
    public static String formatCount(long number, String noun) {
        return format("%,d %s%s", number, noun, number == 1 ? "" : "s");
    }

    /** Returns the name of {@code constant} in kebab case, such as {@code taken-branches}. */
    public static String toKeyword(Enum<?> constant) {
        return constant.name().toLowerCase(Locale.ROOT).replace('_', '-');
    }

    public static String getFirstLine(String text) {
        return text.lines().findFirst().orElse("");
    }

    /**
     * Truncates {@code text} to {@code maxLength} characters plus an ellipsis, and replaces the control characters that
     * could inject terminal escape sequences.
     */
    public static String sanitize(String text, int maxLength) {
        String truncated = text.length() <= maxLength ? text : text.substring(0, maxLength) + "...";
        return truncated.replace("\r\n", "\n").replaceAll("[\\p{Cc}\\p{Cs}\\uFFFE\\uFFFF&&[^\n\t]]", "?");
    }

    /**
     * Formats {@code rows} as a table. The first {@code leftColumns} columns are left-aligned, the rest
     * right-aligned.
     */
    public static String formatTable(List<List<String>> rows, int leftColumns) {
        int[] widths = new int[rows.stream().mapToInt(List::size).max().orElse(0)];
        for (List<String> row : rows) {
            for (int i = 0; i < row.size(); i++) {
                widths[i] = Math.max(widths[i], row.get(i).length());
            }
        }
        StringBuilder text = new StringBuilder();
        for (List<String> row : rows) {
            StringJoiner line = new StringJoiner("  ");
            for (int i = 0; i < row.size(); i++) {
                String padding = " ".repeat(widths[i] - row.get(i).length());
                line.add(i < leftColumns ? row.get(i) + padding : padding + row.get(i));
            }
            text.append(line.toString().stripTrailing()).append('\n');
        }
        return text.toString();
    }
}
