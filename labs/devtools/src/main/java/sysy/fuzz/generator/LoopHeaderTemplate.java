package sysy.fuzz.generator;

import java.util.List;

/**
 * The source text around the body of a counted loop, in one of several common loop forms.
 *
 * @param counter the counter's name, and its range within the body
 * @param maxTripCount an upper bound on the trip count, for cost estimates
 * @param header the text from the counter's initialization up to the body
 * @param footer the text after the body
 */
record LoopHeaderTemplate(
        BoundedExpression counter, int maxTripCount, Scope.LoopKind kind, String header, String footer) {
    /** Returns a loop of a random form whose counter is a valid index into an array of {@code length} elements. */
    static LoopHeaderTemplate createRandom(ExpressionGenerator expressions, int length) {
        RandomSource random = expressions.random();
        Scope scope = expressions.scope();
        List<BoundedExpression> boundCandidates = scope.boundedValues.stream()
                .filter(candidate -> candidate.low() >= 0 && candidate.high() <= length)
                .toList();
        BoundedExpression low = random.nextBoolean(12) && !boundCandidates.isEmpty()
                ? random.pickRecent(boundCandidates)
                : BoundedExpression.ofConstant(random.nextBoolean(65) ? 0 : random.nextIntBetween(1, 3));
        BoundedExpression end = random.nextBoolean(50) && !boundCandidates.isEmpty()
                ? random.pickRecent(boundCandidates)
                : BoundedExpression.ofConstant(
                        random.nextBoolean(15) ? random.nextIntBetween(2, 7) : length - random.nextIntBetween(0, 4));
        BoundedExpression counter =
                new BoundedExpression(scope.newName("i"), low.low(), Math.max(low.low(), end.high() - 1));
        int step = random.nextBoolean(82) ? 1 : random.nextIntBetween(2, 4);
        boolean isExact = step == 1 && low.high() <= end.low();
        String extraCondition = !expressions.isVectorizable() && random.nextBoolean(15)
                ? " && (" + expressions.generateCondition(1) + ")"
                : "";
        String i = counter.text();
        String last = end.plus(-1).text();
        if (isExact && random.nextBoolean(6)) {
            return createWrapping(counter, low, end, Integer.MAX_VALUE - random.nextIntBetween(0, 8));
        }
        if (random.nextBoolean(14)) {
            return createWithBreakExit(expressions, counter, low, end, step);
        }
        int form = random.nextIntBetween(1, 20);
        if (form <= 12) {
            String condition = isExact && form == 1
                    ? i + " != " + end.text()
                    : random.pick(
                            i + " < " + end.text(), i + " < " + end.text(), i + " <= " + last, end.text() + " > " + i);
            return createTopTested(counter, low.text(), condition + extraCondition, " + " + step);
        }
        if (form <= 15) {
            String lowMinusOne = low.plus(-1).text();
            String condition = isExact && form == 13
                    ? " != " + lowMinusOne
                    : random.pick(" >= " + low.text(), " > " + lowMinusOne);
            return createTopTested(counter, last, i + condition + extraCondition, " - " + step);
        }
        if (form <= 18) {
            String header =
                    formatHeader(i, low.plus(-1).text(), i + " < " + last + extraCondition) + i + " = " + i + " + 1;\n";
            return new LoopHeaderTemplate(
                    counter, counter.getRangeWidth() + 1, Scope.LoopKind.STEPS_FIRST, header, "}\n");
        }
        if (form == 19) {
            return createTopTested(
                    new BoundedExpression(i, 1, Math.max(1, counter.high())), "1", i + " < " + end.text(), " * 2");
        }
        BoundedExpression atLeastOnce = new BoundedExpression(i, low.low(), Math.max(counter.high(), low.high()));
        String footer = i + " = " + i + " + " + step + ";\nif (" + i + " >= " + end.text() + ") break;\n}\n";
        return new LoopHeaderTemplate(
                atLeastOnce,
                counter.getRangeWidth() + 1,
                Scope.LoopKind.STEPS_LAST,
                formatHeader(i, low.text(), "1"),
                footer);
    }

    /** Returns an ascending unit-stride loop over [0, {@code end}). */
    static LoopHeaderTemplate createZeroBased(Scope scope, int end) {
        return createUnitStride(scope, 0, BoundedExpression.ofConstant(end), true);
    }

    /**
     * Returns a unit-stride loop over [{@code low}, {@code end}), ascending if {@code isAscending} and otherwise
     * descending.
     */
    static LoopHeaderTemplate createUnitStride(Scope scope, int low, BoundedExpression end, boolean isAscending) {
        String i = scope.newName("i");
        BoundedExpression counter = new BoundedExpression(i, low, Math.max(low, end.high() - 1));
        return isAscending
                ? createTopTested(counter, String.valueOf(low), i + " < " + end.text(), " + 1")
                : createTopTested(counter, end.plus(-1).text(), i + " >= " + low, " - 1");
    }

    /**
     * Returns a loop whose counter is derived from a second induction variable, which is offset by {@code base} so
     * that it starts near the largest int and wraps.
     */
    private static LoopHeaderTemplate createWrapping(
            BoundedExpression counter, BoundedExpression low, BoundedExpression end, int base) {
        String i = counter.text();
        String hidden = i + "wraps";
        String header = i + " = 0;\n{\nint "
                + formatHeader(hidden, low.text() + " + " + base, hidden + " != " + end.text() + " + " + base)
                + i + " = " + hidden + " - " + base + ";\n";
        String footer = hidden + " = " + hidden + " + 1;\n}\n}\n";
        return new LoopHeaderTemplate(counter, counter.getRangeWidth() + 1, Scope.LoopKind.STEPS_LAST, header, footer);
    }

    /**
     * Returns a loop whose header compares the counter with a sentinel, so that only its {@code break} exits it.
     */
    private static LoopHeaderTemplate createWithBreakExit(
            ExpressionGenerator expressions,
            BoundedExpression counter,
            BoundedExpression low,
            BoundedExpression end,
            int step) {
        RandomSource random = expressions.random();
        String i = counter.text();
        boolean isAscending = random.nextBoolean(75);
        int extreme = isAscending ? Integer.MAX_VALUE : Integer.MIN_VALUE;
        int opposite = isAscending ? -1 : Integer.MAX_VALUE;
        String condition = random.nextBoolean(60)
                ? " != " + BoundaryValues.format(random, random.nextBoolean(70) ? opposite : extreme)
                : (isAscending ? random.pick(" < ", " <= ") : random.pick(" > ", " >= "))
                        + BoundaryValues.format(random, extreme);
        String header = formatHeader(i, (isAscending ? low : end.plus(-1)).text(), i + condition) + "if (" + i
                + (isAscending ? " >= " + end.text() : " < " + low.text()) + ") break;\n";
        List<Variable> accumulators = expressions.scope().getScalars(ScalarType.INT).stream()
                .filter(Variable::isWritable)
                .toList();
        if (!accumulators.isEmpty() && random.nextBoolean(60)) {
            String accumulator = random.pickRecent(accumulators).name();
            String relation =
                    random.nextBoolean(60) ? (isAscending ? " <= " : " >= ") : expressions.pickComparisonOperator();
            header += "if (" + i + relation + BoundaryValues.format(random, extreme) + ") " + accumulator + " = "
                    + accumulator + " + " + i + ";\n";
        }
        String footer = i + " = " + i + (isAscending ? " + " : " - ") + step + ";\n}\n";
        return new LoopHeaderTemplate(counter, counter.getRangeWidth() + 1, Scope.LoopKind.STEPS_LAST, header, footer);
    }

    private static LoopHeaderTemplate createTopTested(
            BoundedExpression counter, String initialValue, String condition, String step) {
        String i = counter.text();
        String footer = i + " = " + i + step + ";\n}\n";
        return new LoopHeaderTemplate(
                counter,
                counter.getRangeWidth() + 1,
                Scope.LoopKind.STEPS_LAST,
                formatHeader(i, initialValue, condition),
                footer);
    }

    private static String formatHeader(String name, String initialValue, String condition) {
        return name + " = " + initialValue + ";\nwhile (" + condition + ") {\n";
    }

    Scope createBodyScope(Scope outer) {
        Scope body = outer.createLoopScope(kind, maxTripCount);
        body.boundedValues.add(counter);
        body.counters.add(counter);
        body.addCost(1);
        return body;
    }

    /** Returns the loop with {@code body}, preceded by the declaration of its counter. */
    String formatLoop(String body) {
        return "int " + formatLoopReusingCounter(body);
    }

    /** Returns the loop with {@code body}, for a counter that is already declared. */
    String formatLoopReusingCounter(String body) {
        return header + body + footer;
    }
}
