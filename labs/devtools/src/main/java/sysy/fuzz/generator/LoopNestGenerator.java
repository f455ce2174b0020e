package sysy.fuzz.generator;

import static sysy.fuzz.generator.RandomSource.alternative;
import static sysy.fuzz.generator.RandomSource.alternativeIf;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;

/**
 * Generates rectangular loop nests, as in numerical code. Most accesses to an array use the same counters and
 * differ by small constant offsets, so dependence analysis can decide whether loop interchange, unroll-and-jam or
 * fusion is legal, and a wrong decision changes the output.
 */
final class LoopNestGenerator {
    private final RandomSource random;
    private final Scope scope;
    private final int arrayLength;
    private final ExpressionGenerator expressions;
    private final List<Variable> arrays;
    private final ScalarType type;

    /** The largest subscript offset. Loop bounds exclude this many elements at each end of a row. */
    private final int maxOffset;

    /**
     * The percentage of accesses that reuse their array's access pattern. A low value models shortest paths and
     * Gaussian elimination.
     */
    private final int patternReusePercent;

    private final List<String> counters = new ArrayList<>();
    private final Map<Variable, Supplier<String>> accessPatterns = new HashMap<>();

    LoopNestGenerator(RandomSource random, Scope scope, int arrayLength) {
        this.random = random;
        this.scope = scope;
        this.arrayLength = arrayLength;
        expressions = new ExpressionGenerator(random, scope, false);
        List<Variable> largeArrays = scope.findVariables(candidate ->
                candidate.isArray() && candidate.dimensions().stream().allMatch(size -> size >= arrayLength));
        type = random.pick(largeArrays).type();
        arrays = largeArrays.stream()
                .filter(candidate -> candidate.type() == type)
                .toList();
        maxOffset = random.pick(List.of(0, 1, 1, 2));
        patternReusePercent = random.nextBoolean(80) ? 95 : 40;
    }

    String generate() {
        Variable accumulator = Variable.ofScalar(scope.newName("s"), type);
        boolean isNested = scope.isWithinBudget((long) arrayLength * arrayLength) && random.nextBoolean(65);
        List<LoopHeaderTemplate> loops = new ArrayList<>(List.of(createLoop()));
        if (isNested) {
            loops.add(createLoop());
        }
        if (isNested
                && scope.isWithinBudget((long) arrayLength * arrayLength * arrayLength)
                && random.nextBoolean(20)) {
            loops.add(createLoop());
        }
        scope.addCost(loops.stream().mapToLong(LoopHeaderTemplate::maxTripCount).reduce(2, (a, b) -> a * b));
        String text = accumulator.formatDeclaration() + " = 0;\n" + generateNest(loops, accumulator.name());
        if (!isNested) {
            text += loops.getFirst().formatLoopReusingCounter(generateBody(accumulator.name()));
        }
        scope.variables.add(accumulator);
        return text;
    }

    private LoopHeaderTemplate createLoop() {
        List<BoundedExpression> ends = scope.boundedValues.stream()
                .filter(candidate -> candidate.low() >= 0 && candidate.high() <= arrayLength)
                .map(candidate -> candidate.plus(Math.min(0, arrayLength - maxOffset - candidate.high())))
                .toList();
        BoundedExpression end = !ends.isEmpty() && random.nextBoolean(60)
                ? random.pick(ends)
                : BoundedExpression.ofConstant(arrayLength - maxOffset);
        return LoopHeaderTemplate.createUnitStride(scope, maxOffset, end, random.nextBoolean(85));
    }

    /**
     * Returns the remaining {@code loops}, nested. The innermost may have its own accumulator, as in matrix
     * multiplication.
     */
    private String generateNest(List<LoopHeaderTemplate> loops, String accumulator) {
        LoopHeaderTemplate loop = loops.get(counters.size());
        counters.add(loop.counter().text());
        if (counters.size() == loops.size()) {
            return loop.formatLoop(generateBody(accumulator));
        }
        if (counters.size() + 1 < loops.size() || random.nextBoolean(65)) {
            return loop.formatLoop(generateNest(loops, accumulator));
        }
        String sum = scope.newName("s");
        String target = generateTarget(accumulator);
        String inner = generateNest(loops, sum);
        return loop.formatLoop(type + " " + sum + " = 0;\n" + inner + target + " = " + target + " + " + sum + ";\n");
    }

    private String generateBody(String accumulator) {
        return generateStatement(accumulator, 2) + (random.nextBoolean(25) ? generateStatement(accumulator, 1) : "");
    }

    private String generateStatement(String accumulator, int depth) {
        String target = generateTarget(accumulator);
        return random.chooseWeighted(
                "nest statement",
                alternative(6, () -> target + " = " + target + " + (" + generateExpression() + ");\n"),
                alternativeIf(
                        !target.equals(accumulator),
                        8,
                        () -> target + " = " + generateNeighborAccess(target) + random.pick(" + ", " - ")
                                + generateOperand() + ";\n"),
                alternative(target.equals(accumulator) ? 0 : 6, () -> target + " = " + generateExpression() + ";\n"),
                alternativeIf(
                        depth > 0,
                        2,
                        () -> "if (" + generateCondition() + ") {\n" + generateStatement(accumulator, depth - 1) + "}"
                                + (random.nextBoolean(50)
                                        ? " else {\n" + generateStatement(accumulator, depth - 1) + "}\n"
                                        : "\n")),
                alternative(1, () -> {
                    String x = scope.newName("t");
                    String initialValue = type == ScalarType.INT && random.nextBoolean(50)
                            ? generateAccess() + " % 999 * -0.75"
                            : generateExpression();
                    return type + " " + x + " = " + initialValue + ";\nif (" + x + " < 0) " + x + " = -" + x + ";\n"
                            + target + " = " + x + ";\n";
                }),
                alternative(2, () -> {
                    String x = scope.newName("t");
                    return type + " " + x + " = " + generateAccess() + ";\nif (" + generateCondition() + ") " + x
                            + " = " + generateExpression()
                            + ";\nelse if (" + x + expressions.pickComparisonOperator() + generateOperand() + ") " + x
                            + " = "
                            + random.pick("-" + x, generateExpression()) + ";\n" + target + " = " + target + " + " + x
                            + ";\n";
                }));
    }

    /** Returns another access to the array of {@code element}, which tends to create a loop-carried dependence. */
    private String generateNeighborAccess(String element) {
        return generateAccess(arrays.stream()
                .filter(candidate -> element.startsWith(candidate.name() + "["))
                .findFirst()
                .orElseThrow());
    }

    private String generateTarget(String accumulator) {
        List<Variable> writable = arrays.stream().filter(Variable::isWritable).toList();
        if (writable.isEmpty() || random.nextBoolean(25)) {
            return accumulator;
        }
        List<Variable> matchingRankArrays = writable.stream()
                .filter(candidate -> candidate.dimensions().size() == counters.size())
                .toList();
        return generateAccess(random.pickRecent(
                matchingRankArrays.isEmpty() || random.nextBoolean(35) ? writable : matchingRankArrays));
    }

    private String generateCondition() {
        String counter = random.pick(counters);
        String comparison = random.chooseWeighted(
                "nest condition",
                alternative(5, () -> generateAccess() + expressions.pickComparisonOperator() + generateOperand()),
                alternative(
                        2,
                        () -> addRandomOffset(counter)
                                + expressions.pickComparisonOperator()
                                + random.nextIntBetween(0, arrayLength)),
                alternative(1, () -> counter + expressions.pickComparisonOperator() + random.pick(counters)),
                alternative(
                        1,
                        () -> counter + random.pick(" > ", " >= ") + random.nextIntBetween(0, 2) + " && " + counter
                                + " < " + generateOperand()));
        return random.nextBoolean(70)
                ? comparison
                : comparison
                        + random.pick(" && ", " || ")
                        + generateOperand()
                        + expressions.pickComparisonOperator()
                        + generateOperand();
    }

    private String generateExpression() {
        String divisor = expressions.getLiteralGenerator().generateDivisor();
        return random.chooseWeighted(
                "nest value",
                alternative(6, () -> generateAccess() + random.pick(" + ", " - ", " * ") + generateOperand()),
                alternative(
                        3,
                        () -> generateAccess() + " * " + generateOperand() + random.pick(" + ", " - ")
                                + generateAccess()),
                alternative(
                        2,
                        () -> generateOperand() + " - " + generateAccess()
                                + (type == ScalarType.INT ? random.pick(" / ", " % ") : " / ") + divisor),
                alternative(
                        1,
                        () -> generateAccess() + " * " + (1 << random.nextIntBetween(1, 5))
                                + random.pick("", " + " + random.pick(counters))),
                alternative(1, () -> "(" + generateCondition() + ") * " + generateOperand()));
    }

    private String generateOperand() {
        List<Variable> scalars = scope.getScalars(type);
        return random.chooseWeighted(
                "nest operand",
                alternative(5, this::generateAccess),
                alternative(2, () -> expressions.getLiteralGenerator().generateLiteral(type)),
                alternative(1, () -> random.pick(counters)),
                alternativeIf(!scalars.isEmpty(), 2, () -> random.pick(scalars).name()));
    }

    private String generateAccess() {
        return generateAccess(random.pickRecent(arrays));
    }

    private String generateAccess(Variable array) {
        return array.name()
                + (random.nextBoolean(patternReusePercent)
                                ? accessPatterns.computeIfAbsent(array, this::createAccessPattern)
                                : createAccessPattern(array))
                        .get();
    }

    /**
     * Chooses the counters that index {@code array}, and returns a generator of its subscripts. A large
     * one-dimensional array is indexed as a linearized matrix, whose rows overlap if the row stride is too small.
     */
    private Supplier<String> createAccessPattern(Variable array) {
        List<String> unused = new ArrayList<>(counters);
        String column = unused.remove(random.nextIntBetween(0, unused.size() - 1));
        String row = unused.isEmpty()
                ? String.valueOf(random.nextIntBetween(maxOffset, arrayLength - 1 - maxOffset))
                : random.pick(unused);
        if (array.dimensions().size() == 2 && maxOffset > 0 && random.nextBoolean(10)) {
            // The column subscript may leave its row and address an adjacent one.
            return () ->
                    "[" + row + "][" + column + " + " + random.nextIntBetween(-arrayLength / 2, arrayLength / 2) + "]";
        }
        if (array.dimensions().size() == 2) {
            return () -> "[" + addRandomOffset(row) + "][" + addRandomOffset(column) + "]";
        }
        if (array.getElementCount() < arrayLength * arrayLength) {
            return () -> "[" + addRandomOffset(column) + "]";
        }
        String width = random.nextBoolean(50)
                ? String.valueOf(arrayLength - random.nextIntBetween(0, 1))
                : scope.boundedValues.stream()
                        .filter(candidate -> candidate.low() >= 0 && candidate.high() <= arrayLength)
                        .map(BoundedExpression::text)
                        .findFirst()
                        .orElse("4");
        return () -> "[(" + addRandomOffset(row) + ") * " + width + " + " + addRandomOffset(column) + "]";
    }

    private String addRandomOffset(String counter) {
        return new BoundedExpression(counter, 0, 1)
                .plus(random.nextBoolean(25) ? 0 : random.nextIntBetween(-maxOffset, maxOffset))
                .text();
    }
}
