package sysy.fuzz.generator;

import static sysy.fuzz.generator.RandomSource.alternative;

/**
 * Generates a local array of which only a prefix is written, and a loop that reads it behind guards. A load that the
 * optimizer moves above its guard reads an element that was never written.
 */
final class PartialArrayGenerator {
    private final RandomSource random;
    private final Scope scope;
    private final int length;
    private final String array;

    /** The variable that holds the length of the written prefix, which is often 0. */
    private final String prefixLength;

    private final String accumulator;

    /**
     * Creates a generator that declares its variables in {@code scope}.
     *
     * @param length the maximum trip count of the loop, and the exclusive upper bound of the prefix's initial
     *     values
     */
    PartialArrayGenerator(RandomSource random, Scope scope, int length) {
        this.random = random;
        this.scope = scope;
        this.length = length;
        array = scope.newName("t");
        prefixLength = scope.newName("written");
        accumulator = scope.newName("s");
    }

    String generate() {
        ExpressionGenerator expressions = new ExpressionGenerator(random, scope, false);
        String prefix = random.nextBoolean(60)
                ? BoundaryValues.format(random, 0)
                : new IndexGenerator(expressions).generateIndex(length);
        LoopHeaderTemplate fillLoop =
                LoopHeaderTemplate.createUnitStride(scope, 0, new BoundedExpression(prefixLength, 0, length), true);
        String index = fillLoop.counter().text();
        String text =
                "int " + array + "[" + (length + 1) + "], " + prefixLength + " = " + prefix + ", " + accumulator + " = "
                        + expressions.generateLeaf(ScalarType.INT) + ";\n"
                        + fillLoop.formatLoop(array + "[" + index + "] = (" + index + " * 5 + 3) % " + length + ";\n");
        scope.addCost(length);
        scope.variables.add(Variable.ofScalar(accumulator, ScalarType.INT));
        LoopHeaderTemplate readLoop =
                LoopHeaderTemplate.createRandom(new ExpressionGenerator(random, scope, true), length);
        return text
                + readLoop.formatLoop(generateBody(
                        readLoop.createBodyScope(scope), readLoop.counter().text()));
    }

    private String generateBody(Scope body, String counter) {
        ExpressionGenerator expressions = new ExpressionGenerator(random, body, true);
        String first = array + "[0]";
        String inPrefix = counter + " < " + prefixLength;
        String update = accumulator + " = " + accumulator + " * 3 + " + counter + ";\n";
        return random.chooseWeighted(
                "partial array",
                alternative(4, () -> "if (" + inPrefix + ") {\n" + generateGuardedStep(body, counter) + "}\n"),
                alternative(
                        2,
                        () -> "if (" + inPrefix + ") {\nif (" + first + expressions.pickComparisonOperator() + "2) "
                                + update + "else " + generateGuardedStep(body, counter) + "}\n"),
                alternative(2, () -> {
                    // This is negative in every iteration unless the prefix has an element.
                    String x = body.newName("x");
                    return "int " + x + " = " + prefixLength + " - 1 - " + counter + ";\nif (" + x + " >= 0 && " + x
                            + " < " + first + ") " + update;
                }),
                alternative(
                        2,
                        () -> "if (" + inPrefix + ") " + array + "[" + first + " % " + prefixLength + "] = " + counter
                                + ";\n"),
                alternative(2, () -> {
                    // The first iteration writes the element past the prefix, and the others read it.
                    String best = array + "[" + length + "]";
                    String value = expressions.generateLeaf(ScalarType.INT);
                    return "if (" + accumulator + " != 77 || " + value + " > " + best + ") " + best + " = " + value
                            + ";\n" + accumulator + " = 77;\n";
                }));
    }

    /** Returns a block that may use the array's first element and the one at {@code counter}. */
    private String generateGuardedStep(Scope body, String counter) {
        Scope guarded = body.createBlockScope();
        guarded.boundedValues.add(new BoundedExpression(array + "[0]", 0, length - 1));
        guarded.variables.add(Variable.ofScalar(array + "[0]", ScalarType.INT).asReadOnly());
        guarded.variables.add(
                Variable.ofScalar(array + "[" + counter + "]", ScalarType.INT).asReadOnly());
        return "{\n" + new ArrayLoopGenerator(random, length).generateStatement(guarded) + "}\n";
    }
}
