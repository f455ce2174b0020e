package sysy.check;

/**
 * An error that a checker found in a function.
 *
 * @param line the line number in the function as {@link sysy.mir.text.MirPrinter} prints it alone, or 0 if the
 *     error concerns the whole function
 * @param excerpt the numbered lines around {@code line}
 */
public record Violation(String function, int line, String message, String excerpt) {
    @Override
    public String toString() {
        return excerpt.isEmpty() ? message : message + "\n" + excerpt;
    }
}
