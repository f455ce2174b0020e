package sysy.fuzz.generator;

import static sysy.fuzz.generator.RandomSource.alternative;

import java.util.List;

/**
 * Generates two nested loops over {@code a[row * rowLength + column]} in which the product wraps. A dependence test
 * that ignores overflow finds the rows disjoint, although they overlap.
 */
final class WrappingNestGenerator {
    private static final int ARRAY_LENGTH = 140;
    private static final int CENTER_INDEX = ARRAY_LENGTH / 2;

    /** The estimated number of statements that the generated code executes. */
    static final int COST = 3 * ARRAY_LENGTH;

    /**
     * The loop over rows. The counter moves by {@code step} for as long as it is below {@code end}, and the body runs
     * when it is a multiple of {@code period}.
     */
    private record RowLoop(String rowLength, int step, int end, int period) {}

    private final RandomSource random;
    private final Scope scope;
    private final String array;
    private final String row;
    private final String column;
    private final String rowLength;
    private final String checksumVariable;

    WrappingNestGenerator(RandomSource random, Scope scope) {
        this.random = random;
        this.scope = scope;
        array = scope.newName("t");
        row = scope.newName("row");
        column = scope.newName("column");
        rowLength = scope.newName("width");
        checksumVariable = scope.newName("s");
    }

    /** Returns the array, the nest, and a checksum of the array in a new variable. */
    String generate() {
        scope.addCost(COST);
        LoopHeaderTemplate arrayLoop = LoopHeaderTemplate.createZeroBased(scope, ARRAY_LENGTH);
        String index = arrayLoop.counter().text();
        String element = array + "[" + index + "]";
        String text = "int " + array + "[" + ARRAY_LENGTH + "], " + checksumVariable + " = 0;\n"
                + arrayLoop.formatLoop(element + " = " + index + ";\n")
                + (random.nextBoolean(92) ? generateNest(pickRowLoop()) : generateEmptyNest())
                + arrayLoop.formatLoopReusingCounter(
                        checksumVariable + " = " + checksumVariable + " * 31 + " + element + ";\n");
        scope.variables.add(Variable.ofScalar(checksumVariable, ScalarType.INT));
        return text;
    }

    private RowLoop pickRowLoop() {
        int rowCount = random.nextIntBetween(5, 7);
        if (random.nextBoolean(15)) {
            int shift = random.nextIntBetween(5, 8);
            int step = 1 << (Integer.SIZE - shift);
            return new RowLoop(String.valueOf(1 << shift), step, rowCount * step, 1);
        }
        int period = random.pick(List.of(2, 4));
        List<Integer> lengths = BoundaryValues.VALUES.stream()
                .filter(length -> length > 0 && Math.abs(length * period) <= 8)
                .toList();
        String length = BoundaryValues.format(random, random.pick(lengths));
        return random.nextBoolean(65)
                ? new RowLoop(length, period, rowCount * period, 1)
                : new RowLoop(length, 1, rowCount * period, period);
    }

    private String generateNest(RowLoop rows) {
        String product = row + " * " + (random.nextBoolean(80) ? rowLength : rows.rowLength);
        String subscript = product + random.pick(" + ", " - ") + column + " + ";
        String source = array + "[" + subscript + CENTER_INDEX + "]";
        String target = array + "[" + subscript
                + (CENTER_INDEX + (random.nextBoolean(60) ? 0 : random.nextIntBetween(-2, 2))) + "]";
        String carried = scope.newName("c");
        String body = random.chooseWeighted(
                "wrapping nest",
                alternative(
                        2,
                        () -> carried + " = " + carried + " * 3 + " + source + ";\n" + target + " = " + carried
                                + ";\n"),
                alternative(1, () -> target + " = " + source + " * 3 + " + row + " + " + column + ";\n"));
        String declaration = body.startsWith(carried) ? "int " + carried + " = 1;\n" : "";
        if (rows.period > 1) {
            body = "if (" + row + " % " + rows.period + " == 0) {\n" + body + "}\n";
        }
        String columnEnd = formatBound(random.nextIntBetween(3, 9), 85);
        String rowEnd = formatBound(rows.end, 20);
        return "int " + rowLength + " = " + rows.rowLength + ";\n"
                + (random.nextBoolean(65)
                        ? formatLoop(row, rowEnd, rows.step, declaration + formatLoop(column, columnEnd, 1, body))
                        : formatLoop(column, columnEnd, 1, declaration + formatLoop(row, rowEnd, rows.step, body)));
    }

    /** The outer loop has no iteration, so the inner one, which would never end, is not reached. */
    private String generateEmptyNest() {
        String element = array + "[" + row + " * 10 + " + column + "]";
        String inner = "int " + row + " = 0;\nwhile (" + row + " <= " + BoundaryValues.format(random, Integer.MAX_VALUE)
                + ") {\n" + element + " = " + element + " + 1;\n" + row + " = " + row + " + 1;\n}\n";
        return formatLoop(column, BoundaryValues.format(random, 0), 1, inner);
    }

    /** Returns {@code bound}, in {@code opaquePercent} of the cases added to a 0 that comes from the input. */
    private String formatBound(int bound, int opaquePercent) {
        return (random.nextBoolean(opaquePercent) ? BoundaryValues.format(random, 0) + " + " : "") + bound;
    }

    private static String formatLoop(String counter, String end, int step, String body) {
        return "int " + counter + " = 0;\nwhile (" + counter + " < " + end + ") {\n" + body + counter + " = " + counter
                + " + " + step + ";\n}\n";
    }
}
