package sysy.fuzz.generator;

import static sysy.fuzz.generator.RandomSource.alternative;
import static sysy.fuzz.generator.RandomSource.alternativeIf;

import java.util.ArrayList;
import java.util.List;

/** Generates array subscripts and other int expressions that stay within given bounds. */
final class IndexGenerator {
    private final ExpressionGenerator expressions;
    private final RandomSource random;
    private final Scope scope;

    IndexGenerator(ExpressionGenerator expressions) {
        this.expressions = expressions;
        random = expressions.random();
        scope = expressions.scope();
    }

    /**
     * Returns in-bounds subscripts for {@code dimensions}. In a loop nest, each tends to use a different counter.
     */
    String generateSubscripts(List<Integer> dimensions) {
        List<BoundedExpression> unused = new ArrayList<>(scope.counters);
        String text = "";
        for (int i = dimensions.size() - 1; i >= 0; i--) {
            int length = dimensions.get(i);
            unused.removeIf(counter -> counter.getRangeWidth() >= length);
            boolean usesCounter = !unused.isEmpty() && random.nextBoolean(expressions.isVectorizable() ? 96 : 60);
            if (usesCounter) {
                int counterIndex =
                        random.nextBoolean(70) ? unused.size() - 1 : random.nextIntBetween(0, unused.size() - 1);
                text = "[" + generateAffineIndex(unused.remove(counterIndex), length) + "]" + text;
            } else {
                text = "[" + generateIndex(length) + "]" + text;
            }
        }
        return text;
    }

    /** Returns an expression whose value is in [0, {@code limit}). */
    String generateIndex(int limit) {
        List<BoundedExpression> narrowValues = scope.boundedValues.stream()
                .filter(candidate -> candidate.getRangeWidth() < limit)
                .toList();
        List<BoundedExpression> nonNegativeValues = scope.boundedValues.stream()
                .filter(candidate -> candidate.low() >= 0)
                .toList();
        List<Variable> scalars = scope.getScalars(ScalarType.INT);
        return random.chooseWeighted(
                "subscript",
                alternative(
                        4,
                        () -> String.valueOf(
                                random.nextIntBetween(0, random.nextBoolean(50) ? limit - 1 : Math.min(2, limit - 1)))),
                alternativeIf(
                        !narrowValues.isEmpty(), 5, () -> generateAffineIndex(random.pickRecent(narrowValues), limit)),
                alternativeIf(
                        !nonNegativeValues.isEmpty(),
                        1,
                        () -> "(" + random.pickRecent(nonNegativeValues).text() + " * " + random.nextIntBetween(1, 5)
                                + " + " + random.nextIntBetween(0, 9) + ") % " + limit),
                alternativeIf(
                        !scalars.isEmpty(),
                        2,
                        () -> formatFloorMod(random.pickRecent(scalars).name(), limit)));
    }

    static String formatFloorMod(String operand, int limit) {
        return "(" + operand + " % " + limit + " + " + limit + ") % " + limit;
    }

    /**
     * Returns {@code value}, possibly scaled, reversed or added to another value, and offset into [0,
     * {@code limit}).
     */
    private String generateAffineIndex(BoundedExpression value, int limit) {
        List<BoundedExpression> addends = scope.boundedValues.stream()
                .filter(candidate -> candidate.getRangeWidth() + value.getRangeWidth() < limit)
                .toList();
        return random.chooseWeighted(
                "linear",
                alternative(24, () -> shiftIntoRange(value, limit)),
                alternative(
                        1,
                        () -> (value.high() + random.nextIntBetween(0, limit - 1 - value.getRangeWidth())) + " - "
                                + value.text()),
                alternativeIf(
                        2 * value.getRangeWidth() < limit,
                        2,
                        () -> shiftIntoRange(
                                new BoundedExpression("2 * " + value.text(), 2 * value.low(), 2 * value.high()),
                                limit)),
                alternativeIf(!addends.isEmpty(), 4, () -> {
                    BoundedExpression other = random.pick(addends);
                    String sum = other.text() + " + " + value.text();
                    return shiftIntoRange(
                            new BoundedExpression(sum, other.low() + value.low(), other.high() + value.high()), limit);
                }));
    }

    /**
     * Returns {@code value} plus an offset that keeps it in [0, {@code limit}). Offsets are small, so that accesses
     * in nearby iterations have loop-carried dependences.
     */
    private String shiftIntoRange(BoundedExpression value, int limit) {
        int preferredOffset = random.nextBoolean(55)
                ? 0
                : random.nextBoolean(60) ? random.nextIntBetween(-1, 1) : random.nextIntBetween(-5, 5);
        return value.plus(Math.max(-value.low(), Math.min(limit - 1 - value.high(), preferredOffset)))
                .text();
    }
}
