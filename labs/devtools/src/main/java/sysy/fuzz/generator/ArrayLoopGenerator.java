package sysy.fuzz.generator;

import static sysy.fuzz.generator.RandomSource.alternative;
import static sysy.fuzz.generator.RandomSource.alternativeIf;

import java.util.List;

/**
 * Generates array loops that are candidates for unrolling and vectorization. They may have loop-carried dependences
 * or irregular bounds, so the optimizer's legality checks must reject many of them.
 */
final class ArrayLoopGenerator {
    private final RandomSource random;
    private final int arrayLength;

    ArrayLoopGenerator(RandomSource random, int arrayLength) {
        this.random = random;
        this.arrayLength = arrayLength;
    }

    /**
     * Returns an accumulator declaration and a loop nest, sometimes followed by a second loop over the same range.
     */
    String generate(Scope scope) {
        String text = declareAccumulator(scope);
        LoopHeaderTemplate loop =
                LoopHeaderTemplate.createRandom(new ExpressionGenerator(random, scope, true), arrayLength);
        text += loop.formatLoop(generateBody(loop.createBodyScope(scope)));
        if (random.nextBoolean(25)) {
            text += loop.formatLoopReusingCounter(generateBody(loop.createBodyScope(scope)));
        }
        if (random.nextBoolean(25)) {
            scope.variables.add(Variable.ofScalar(loop.counter().text(), ScalarType.INT));
        }
        return text;
    }

    private String declareAccumulator(Scope scope) {
        Variable accumulator =
                Variable.ofScalar(scope.newName("s"), random.nextBoolean(75) ? ScalarType.INT : ScalarType.FLOAT);
        String initialValue = random.nextBoolean(50)
                ? "0"
                : new ExpressionGenerator(random, scope, false).generateLeaf(accumulator.type());
        scope.variables.add(accumulator);
        return accumulator.formatDeclaration() + " = " + initialValue + ";\n";
    }

    private String generateBody(Scope scope) {
        boolean hasInnerLoop =
                scope.counters.size() < 3 && scope.isWithinBudget(2L * arrayLength) && random.nextBoolean(40);
        if (!hasInnerLoop) {
            String text = generateStatement(scope);
            while (random.nextBoolean(35)) {
                text += generateStatement(scope);
            }
            return text;
        }
        boolean isPerfect = random.nextBoolean(55);
        String text = isPerfect ? "" : declareAccumulator(scope);
        Variable accumulator = scope.variables.getLast();
        LoopHeaderTemplate inner =
                LoopHeaderTemplate.createRandom(new ExpressionGenerator(random, scope, true), arrayLength);
        text += inner.formatLoop(generateBody(inner.createBodyScope(scope)));
        if (isPerfect) {
            return text;
        }
        List<Variable> targets =
                scope.findVariables(candidate -> candidate.isWritable() && candidate.type() == accumulator.type());
        List<Variable> arrays = targets.stream().filter(Variable::isArray).toList();
        String target = new ExpressionGenerator(random, scope, true)
                .generateLvalue(random.pick(arrays.isEmpty() ? targets : arrays));
        return text + target + " = " + random.pick("", target + " + ") + accumulator.name() + ";\n";
    }

    /** Returns one statement of a loop's body. */
    String generateStatement(Scope scope) {
        scope.addCost(1);
        ExpressionGenerator expressions = new ExpressionGenerator(random, scope, true);
        List<Variable> arrays = scope.findVariables(candidate -> candidate.isArray() && candidate.isWritable());
        List<Variable> scalars = scope.findVariables(candidate -> !candidate.isArray() && candidate.isWritable());
        Variable scalar = random.nextBoolean(70) ? scalars.getLast() : random.pickRecent(scalars);
        boolean isStore = !arrays.isEmpty() && random.nextBoolean(65);
        Variable variable = isStore ? random.pickRecent(arrays) : scalar;
        ScalarType type = variable.type();
        String target = expressions.generateLvalue(variable);
        String assign = target + " = ";
        return random.chooseWeighted(
                isStore ? "kernel store" : "kernel total",
                alternative(
                        8,
                        () -> assign + target + random.pick(" + ", " + ", " - ")
                                + generateSmallExpression(expressions, type) + ";\n"),
                alternative(isStore ? 10 : 1, () -> assign + generateSmallExpression(expressions, type) + ";\n"),
                alternative(isStore ? 3 : 1, () -> assign + expressions.generateLeaf(type) + ";\n"),
                alternativeIf(isStore, 1, () -> assign + random.pick("0", "-1") + ";\n"),
                alternative(
                        1,
                        () -> assign + target + " * " + expressions.generateLeaf(type) + " + "
                                + expressions.generateLeaf(type) + ";\n"),
                alternativeIf(
                        type == ScalarType.INT,
                        2,
                        () -> assign + "(" + target + " + " + generateSmallExpression(expressions, type) + ") % "
                                + expressions.getLiteralGenerator().generateDivisor() + ";\n"),
                alternativeIf(
                        type == ScalarType.INT,
                        3,
                        () -> assign + target + " + " + generatePolynomial(expressions) + ";\n"),
                alternative(3, () -> {
                    String candidateValue = expressions.generateExpression(type, random.nextIntBetween(0, 1));
                    return "if (" + candidateValue + expressions.pickComparisonOperator() + target + ") " + assign
                            + candidateValue + ";\n";
                }),
                alternative(4, () -> generateGuardedStatement(expressions)),
                alternativeIf(type == ScalarType.INT, 1, () -> expressions.generateGuardedDivision(target)),
                alternativeIf(
                        scope.loop == Scope.LoopKind.STEPS_FIRST,
                        2,
                        () -> "if (" + expressions.generateCondition(1) + ") continue;\n"));
    }

    private String generateSmallExpression(ExpressionGenerator expressions, ScalarType type) {
        return expressions.generateExpression(type, random.nextBoolean(75) ? 1 : 2);
    }

    /**
     * Returns a polynomial of degree at most 2 in an induction variable, so its sum over the loop has a closed
     * form.
     */
    private String generatePolynomial(ExpressionGenerator expressions) {
        String i = random.pickRecent(expressions.scope().counters).text();
        String factor = expressions.getLiteralGenerator().generateInt();
        return random.pick(i, factor, i + " * " + factor, i + " * " + i, "(" + i + " + " + factor + ") * " + i);
    }

    private String generateGuardedStatement(ExpressionGenerator expressions) {
        Scope scope = expressions.scope();
        Scope thenScope = scope.createBlockScope();
        BoundedExpression counter = scope.counters.getLast();
        String condition = expressions.generateCondition(random.nextIntBetween(1, 2));
        if (counter.getRangeWidth() > 3 && random.nextBoolean(30)) {
            // Narrow the counter's range, so that a subscript may be in bounds only under the guard.
            BoundedExpression narrowed =
                    new BoundedExpression(counter.text(), counter.low(), counter.high() - random.nextIntBetween(1, 3));
            thenScope.counters.set(thenScope.counters.size() - 1, narrowed);
            condition = narrowed.text() + " <= " + narrowed.high();
        } else if (random.nextBoolean(20)) {
            // The product wraps to the counter's value when the guard holds, and is far out of bounds otherwise.
            int period = 1 << random.nextIntBetween(2, 3);
            String wrappingIndex = "(" + counter.text() + " * " + ((1L << Integer.SIZE) / period + 1) + ")";
            thenScope.counters.set(
                    thenScope.counters.size() - 1, new BoundedExpression(wrappingIndex, counter.low(), counter.high()));
            condition = counter.text() + " % " + period + " == 0";
        }
        String text = "if (" + condition + ") {\n" + generateStatement(thenScope) + "}";
        return text
                + (random.nextBoolean(40) ? " else {\n" + generateStatement(scope.createBlockScope()) + "}\n" : "\n");
    }
}
