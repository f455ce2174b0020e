package sysy.fuzz.generator;

import static sysy.fuzz.generator.RandomSource.alternative;
import static sysy.fuzz.generator.RandomSource.alternativeIf;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;

/**
 * Generates expressions without side effects.
 *
 * @param isVectorizable whether to favor vectorizable code: arithmetic on array elements indexed by a loop counter
 */
record ExpressionGenerator(RandomSource random, Scope scope, boolean isVectorizable) {
    /** The name of the generated function that converts a float to an int without undefined behavior. */
    static final String TO_INT = "toInt";

    String generateExpression(ScalarType type, int depth) {
        StringBuilder text = new StringBuilder(generateOperand(type, depth));
        for (int remainingOperators = depth == 0 ? 0 : random.nextIntBetween(1, 2);
                remainingOperators > 0;
                remainingOperators--) {
            text.append(random.chooseWeighted(
                    "operator",
                    alternative(8, () -> " + " + generateOperand(type, depth)),
                    alternative(5, () -> " - " + generateOperand(type, depth)),
                    alternative(3, () -> " * " + generateOperand(type, depth)),
                    alternative(3, () -> " * " + getLiteralGenerator().generateLiteral(type)),
                    alternative(
                            2, () -> " / " + (type == ScalarType.INT ? generateIntDivisor() : generateFloatDivisor())),
                    alternativeIf(type == ScalarType.INT, 2, () -> " % " + generateIntDivisor())));
        }
        return text.toString();
    }

    String generateOperand(ScalarType type, int depth) {
        if (depth <= 1 || random.nextBoolean(40)) {
            return generateLeaf(type);
        }
        List<FunctionSignature> pureFunctions = isVectorizable
                ? List.of()
                : scope.findCallableFunctions(callee -> callee.isPure() && callee.hasReturnType(type));
        boolean isInt = type == ScalarType.INT;
        String text = random.chooseWeighted(
                "operand",
                alternative(10, () -> "(" + generateExpression(type, depth - 1) + ")"),
                alternative(1, () -> "-(" + generateExpression(type, random.nextIntBetween(0, depth - 1)) + ")"),
                alternativeIf(isInt, 1, () -> "(" + generateCondition(depth - 1) + ")"),
                alternativeIf(isInt, 2, this::generateAlgebraicPattern),
                alternativeIf(
                        isInt && !isVectorizable,
                        1,
                        () -> TO_INT + "(" + generateExpression(ScalarType.FLOAT, depth - 1) + ")"),
                alternativeIf(
                        !isInt,
                        1,
                        () -> "(" + generateLeaf(ScalarType.INT) + " % 100 * "
                                + getLiteralGenerator().generateFloat() + ")"),
                alternativeIf(
                        !pureFunctions.isEmpty(),
                        6,
                        () -> new CallGenerator(this).generateCall(random.pickRecent(pureFunctions))));
        // Do not reuse an operand that may contain a call, since the call's cost was counted only once.
        if (isInt && pureFunctions.isEmpty()) {
            scope.operands.add(text);
        }
        return text;
    }

    /**
     * Returns a leaf operand that rarely repeats the previous one, since {@code x - x} and {@code x < x} fold away.
     */
    String generateLeaf(ScalarType type) {
        String text = pickLeaf(type);
        for (int retries = 2; retries > 0 && text.equals(scope.lastLeaf); retries--) {
            text = pickLeaf(type);
        }
        scope.lastLeaf = text;
        return text;
    }

    private String pickLeaf(ScalarType type) {
        List<Variable> scalars = scope.getScalars(type);
        List<Variable> arrays = scope.getArrays(type);
        boolean isInt = type == ScalarType.INT;
        return random.chooseWeighted(
                isVectorizable ? "regular leaf" : "leaf",
                alternative(2, () -> getLiteralGenerator().generateLiteral(type)),
                alternativeIf(
                        !scalars.isEmpty(),
                        isVectorizable ? 3 : 12,
                        () -> random.pickRecent(scalars).name()),
                alternativeIf(
                        !arrays.isEmpty(), isVectorizable ? 16 : 4, () -> generateLvalue(random.pickRecent(arrays))),
                alternativeIf(
                        isInt && !scope.boundedValues.isEmpty(),
                        3,
                        () -> random.pickRecent(scope.boundedValues).text()),
                alternativeIf(isInt && !scope.operands.isEmpty(), 2, () -> random.pickRecent(scope.operands)));
    }

    /** Returns {@code variable} itself if it is a scalar, or an in-bounds element if it is an array. */
    String generateLvalue(Variable variable) {
        return variable.name() + new IndexGenerator(this).generateSubscripts(variable.dimensions());
    }

    String generateCondition(int depth) {
        return random.chooseWeighted(
                "condition",
                alternative(10, () -> generateComparison(depth)),
                alternative(1, () -> {
                    String x = generateLeaf(ScalarType.INT);
                    return x + random.pick(" >= 0", " >= 0", " > 0") + " && " + x + random.pick(" < ", " <= ")
                            + generateLeaf(ScalarType.INT);
                }),
                alternativeIf(depth > 1, 3, () -> generateCondition(depth - 1) + " && " + generateCondition(depth - 1)),
                alternativeIf(depth > 1, 3, () -> generateCondition(depth - 1) + " || " + generateCondition(depth - 1)),
                alternativeIf(depth > 1, 1, () -> "!(" + generateCondition(depth) + ")"));
    }

    private String generateComparison(int depth) {
        ScalarType type = random.nextBoolean(80) ? ScalarType.INT : ScalarType.FLOAT;
        return random.chooseWeighted(
                "comparison",
                alternative(
                        6,
                        () -> generateOperand(type, depth) + pickComparisonOperator() + generateOperand(type, depth)),
                alternative(
                        3,
                        () -> generateExpression(type, random.nextIntBetween(0, 1))
                                + pickComparisonOperator()
                                + getLiteralGenerator().generateLiteral(type)),
                alternative(2, () -> generateLeaf(type) + pickComparisonOperator() + "0"),
                alternative(
                        3,
                        () -> generateLeaf(ScalarType.INT) + " % " + random.nextIntBetween(2, 4)
                                + pickComparisonOperator() + random.nextIntBetween(-1, 1)),
                alternative(1, () -> random.pick("", "!") + generateLeaf(type)),
                alternative(
                        1,
                        () -> generateLeaf(ScalarType.INT) + pickComparisonOperator() + generateLeaf(ScalarType.FLOAT)),
                alternativeIf(
                        !scope.boundedValues.isEmpty(),
                        5,
                        () -> generateNearBoundComparison(random.pickRecent(scope.boundedValues))),
                alternativeIf(
                        !scope.counters.isEmpty(), 4, () -> generateBoundaryComparison(scope.counters.getLast())));
    }

    /**
     * Returns a comparison of {@code counter} with a boundary value that it never reaches, or reaches by wrapping.
     */
    private String generateBoundaryComparison(BoundedExpression counter) {
        String offset = random.nextBoolean(70) ? "" : " + " + BoundaryValues.pickOperand(random);
        return counter.text() + offset + pickComparisonOperator() + BoundaryValues.pickOperand(random);
    }

    /** Returns a statement that assigns a quotient or remainder to {@code target} only if the division is defined. */
    String generateGuardedDivision(String target) {
        String divisor = random.nextBoolean(50)
                ? BoundaryValues.format(random, random.nextIntBetween(-1, 0))
                : generateLeaf(ScalarType.INT);
        String guard = divisor + random.pick(" > 0", " != 0 && " + divisor + " != -1");
        return "if (" + guard + ") " + target + " = " + generateLeaf(ScalarType.INT) + random.pick(" / (", " % (")
                + divisor + ");\n";
    }

    /** Returns a comparison of {@code value} with a constant in or next to its range, to test range analysis. */
    private String generateNearBoundComparison(BoundedExpression value) {
        int bound = random.pick(List.of(value.low(), value.high(), random.nextIntBetween(value.low(), value.high())));
        return value.text() + pickComparisonOperator() + (bound + random.nextIntBetween(-1, 1));
    }

    String pickComparisonOperator() {
        return random.pick(" < ", " <= ", " > ", " >= ", " < ", " > ", " == ", " != ");
    }

    /** Returns an expression that matches, or nearly matches, an algebraic simplification rule. */
    private String generateAlgebraicPattern() {
        String x = generateLeaf(ScalarType.INT);
        String y = generateLeaf(ScalarType.INT);
        String c = getLiteralGenerator().generateDivisor();
        String d = random.nextBoolean(50) ? c : getLiteralGenerator().generateDivisor();
        List<String> patterns = new ArrayList<>(List.of(
                x + " * " + c + " / " + d,
                x + " / " + c + " / " + d,
                x + " % " + c + " % " + d,
                x + " - " + x + " / " + c + " * " + d,
                x + " + " + y + " - " + x,
                x + " * " + c + " + " + x + " * " + d,
                "(" + x + " + " + c + ") * " + d,
                "(" + x + " % " + c + " + " + y + " % " + d + ") % " + c,
                "(" + x + " % " + c + " + " + c + ") % " + d,
                x + " + " + c + pickComparisonOperator() + x,
                x + " - " + y + pickComparisonOperator() + "0",
                x + " + " + c + pickComparisonOperator() + d));
        for (BoundedExpression value : scope.boundedValues) {
            int nearBoundDivisor =
                    Math.max(2, value.high() / random.nextIntBetween(1, 2) + random.nextIntBetween(-1, 1));
            patterns.add("(" + value.plus(random.nextIntBetween(-1, 1)).text() + ")" + random.pick(" / ", " % ")
                    + nearBoundDivisor);
        }
        return "(" + random.pick(patterns) + ")";
    }

    private String generateIntDivisor() {
        List<BoundedExpression> positive = scope.boundedValues.stream()
                .filter(candidate -> candidate.low() > 0)
                .toList();
        return random.chooseWeighted(
                "divisor",
                alternative(8, getLiteralGenerator()::generateDivisor),
                alternativeIf(
                        !isVectorizable,
                        2,
                        () -> "(" + generateLeaf(ScalarType.INT) + random.pick(" % 7 + 7)", " % 5 - 7)", " % 2 + 2)")),
                alternativeIf(
                        !isVectorizable && !positive.isEmpty(),
                        2,
                        () -> random.pick(positive).text()));
    }

    private String generateFloatDivisor() {
        String x = generateLeaf(ScalarType.FLOAT);
        return random.nextBoolean(70) ? random.pick("2.0", "3.0", "-4.0", "10", "0.7") : "(" + x + " * " + x + " + 1)";
    }

    /** Returns a checksum expression of {@code type} that depends on every scalar in {@code scalars}. */
    String generateChecksum(List<Variable> scalars, ScalarType type) {
        return scalars.stream()
                .filter(variable -> !variable.isArray())
                .map(variable -> {
                    if (variable.type() == type) {
                        return type == ScalarType.INT
                                ? variable.name() + " * " + (2 * random.nextIntBetween(1, 30) + 1)
                                : variable.name();
                    }
                    return type == ScalarType.INT
                            ? TO_INT + "(" + variable.name() + " * 16)"
                            : variable.name() + " % 64";
                })
                .map(term -> " + " + term)
                .collect(Collectors.joining("", generateExpression(type, 1), ""));
    }

    LiteralGenerator getLiteralGenerator() {
        return new LiteralGenerator(random);
    }
}
