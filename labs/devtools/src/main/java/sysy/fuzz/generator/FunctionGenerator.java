package sysy.fuzz.generator;

import static sysy.fuzz.generator.RandomSource.alternative;
import static sysy.fuzz.generator.RandomSource.alternativeIf;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Generates the functions other than {@code main}. Each may call those generated before it. */
final class FunctionGenerator {
    private static final String LIMIT_PARAMETER = "n";

    private final GeneratorConfig config;
    private final RandomSource random;
    private final GlobalGenerator globals;
    private final List<FunctionSignature> signatures = new ArrayList<>();

    FunctionGenerator(GeneratorConfig config, GlobalGenerator globals) {
        this.config = config;
        this.globals = globals;
        random = config.random();
    }

    List<FunctionSignature> getSignatures() {
        return signatures;
    }

    /** Returns the definition of a function that is small enough to be inlined. */
    String generateSmallFunction() {
        FunctionSignature function = generateSignature(
                random.nextIntBetween(0, 3), random.nextIntBetween(0, 1), Optional.empty(), random.nextBoolean(60));
        return defineFunction(function, 1, scope -> generateBody(scope, random.nextIntBetween(0, 1)));
    }

    String generateFunction(Theme theme) {
        Optional<BoundedExpression> limit = Optional.of(
                new BoundedExpression(LIMIT_PARAMETER, 0, config.arrayLength() - random.nextIntBetween(0, 5)));
        Optional<BoundedExpression> optionalLimit = random.nextBoolean(50) ? limit : Optional.empty();
        boolean isPure = random.nextBoolean(25);
        return switch (theme) {
            case SCALARS ->
                defineFunction(
                        generateSignature(
                                random.nextIntBetween(1, 4), random.nextIntBetween(0, 1), optionalLimit, isPure),
                        1,
                        scope -> generateBody(scope, random.nextIntBetween(3, 6)));
            case PRESSURE ->
                defineFunction(
                        generateSignature(random.nextIntBetween(2, 6), 1, limit, isPure),
                        1,
                        this::generateHighPressureBody);
            case CALLS ->
                generateRecursiveFunction(random.nextIntBetween(7, 22), random.nextIntBetween(0, 3), 3, isPure);
            case RECURSION ->
                generateRecursiveFunction(
                        random.nextIntBetween(0, 3),
                        random.nextIntBetween(0, 1),
                        random.nextIntBetween(3, 8),
                        random.nextBoolean(70));
            case LOOPS, NESTS ->
                defineFunction(
                        generateSignature(
                                random.nextIntBetween(0, 2),
                                random.nextIntBetween(1, 3),
                                limit,
                                random.nextBoolean(10)),
                        1,
                        scope -> {
                            StatementGenerator statements = new StatementGenerator(config, scope);
                            return statements.generateLoopKernel()
                                    + statements.generateLoopKernel()
                                    + generateBody(scope, random.nextIntBetween(0, 1));
                        });
        };
    }

    private String generateBody(Scope scope, int statementCount) {
        StatementGenerator statements = new StatementGenerator(config, scope);
        return statements.generateStatements(statementCount) + statements.generateEpilogue();
    }

    /**
     * Returns a body with high register pressure: it defines many values that stay live until the final checksum.
     */
    private String generateHighPressureBody(Scope scope) {
        StatementGenerator statements = new StatementGenerator(config, scope);
        ExpressionGenerator expressions = new ExpressionGenerator(random, scope, false);
        StringBuilder text = new StringBuilder();
        int variableCount = random.nextBoolean(70) ? random.nextIntBetween(6, 16) : random.nextIntBetween(26, 40);
        for (int i = 0; i < variableCount; i++) {
            ScalarType type = config.pickType();
            text.append(statements.declareVariable(
                    type, expressions.generateExpression(type, random.nextBoolean(85) ? 1 : 0)));
        }
        LoopHeaderTemplate loop = LoopHeaderTemplate.createRandom(expressions, config.arrayLength());
        StatementGenerator loopStatements = new StatementGenerator(config, loop.createBodyScope(scope));
        StringBuilder loopBody = new StringBuilder();
        for (int i = 0; i < variableCount / 3; i++) {
            loopBody.append(
                    random.nextBoolean(30)
                            ? loopStatements.generateStatements(1)
                            : loopStatements.generateAssignment());
        }
        return text + loop.formatLoop(loopBody.toString()) + generateBody(scope, random.nextIntBetween(0, 2));
    }

    /**
     * Returns a recursive function. Its first parameter is at most {@code depth} and decreases with each call; the
     * base case is a value of 0 or less.
     */
    private String generateRecursiveFunction(int scalarCount, int arrayCount, int depth, boolean isPure) {
        FunctionSignature function = generateSignature(
                scalarCount, arrayCount, Optional.of(new BoundedExpression(LIMIT_PARAMETER, 0, depth)), isPure);
        boolean isTreeRecursive = random.nextBoolean(45);
        return defineFunction(function, isTreeRecursive ? 1L << depth : depth, scope -> {
            scope.boundedValues.set(0, new BoundedExpression(LIMIT_PARAMETER, -1, 0));
            String baseCase = new StatementGenerator(config, scope.createBlockScope()).generateEpilogue();
            String text = "if (" + LIMIT_PARAMETER + random.pick(" <= 0", " < 1") + ") {\n" + baseCase
                    + (function.returnType().isEmpty() ? "return;\n" : "") + "}\n";
            scope.boundedValues.set(0, new BoundedExpression(LIMIT_PARAMETER, 1, depth));
            text += new StatementGenerator(config, scope)
                    .generateStatements(random.nextBoolean(50) ? 0 : random.nextIntBetween(1, 2));
            if (random.nextBoolean(25)) {
                String condition = new ExpressionGenerator(random, scope, false).generateCondition(1);
                text += "if (" + condition + ") {\n" + generateRecursiveCase(scope.createBlockScope(), isTreeRecursive)
                        + (function.returnType().isEmpty() ? "return;\n" : "") + "}\n";
            }
            return text + generateRecursiveCase(scope, isTreeRecursive);
        });
    }

    private String generateRecursiveCase(Scope scope, boolean isTreeRecursive) {
        ExpressionGenerator expressions = new ExpressionGenerator(random, scope, false);
        StatementGenerator statements = new StatementGenerator(config, scope);
        CallGenerator calls = new CallGenerator(expressions);
        String firstCall = calls.generateRecursiveCall(LIMIT_PARAMETER + " - 1", 50);
        String secondCall =
                calls.generateRecursiveCall(LIMIT_PARAMETER + random.pick(" - 1", " - 2", " - 2", " / 2"), 40);
        if (scope.function.returnType().isEmpty()) {
            return (isTreeRecursive ? secondCall + ";\n" : "")
                    + (random.nextBoolean(50) ? statements.generateAssignment() : "") + firstCall + ";\n"
                    + (random.nextBoolean(50) ? statements.generateEpilogue() : "");
        }
        ScalarType type = scope.function.returnType().get();
        String operator = random.pick(" + ", " + ", " * ", " - ");
        boolean isPure = scope.function.isPure();
        if (isTreeRecursive && isPure && random.nextBoolean(70)) {
            return "return " + firstCall + operator + secondCall + " + " + expressions.generateLeaf(type) + ";\n";
        }
        String text = isTreeRecursive ? statements.declareVariable(type, secondCall) : "";
        // A call with side effects may be combined only with operands that it cannot modify.
        String term = isPure ? expressions.generateOperand(type, 2) : LIMIT_PARAMETER;
        return text
                + random.chooseWeighted(
                        "recursion",
                        alternative(
                                3,
                                () -> statements.declareVariable(type, firstCall)
                                        + generateBody(scope, random.nextIntBetween(0, 2))),
                        alternative(2, () -> "return " + firstCall + ";\n"),
                        alternative(2, () -> "return " + term + operator + firstCall + ";\n"),
                        alternativeIf(isPure, 2, () -> "return " + firstCall + operator + term + ";\n"));
    }

    private FunctionSignature generateSignature(
            int scalarCount, int arrayCount, Optional<BoundedExpression> limit, boolean isPure) {
        List<Variable> parameters = new ArrayList<>();
        for (int i = 0; i < scalarCount; i++) {
            parameters.add(Variable.ofScalar("p" + i, config.pickType()));
        }
        for (int i = 0; i < arrayCount; i++) {
            parameters.add(random.nextIntBetween(0, parameters.size()), globals.createArrayParameter("a" + i));
        }
        Optional<ScalarType> result =
                isPure || random.nextBoolean(70) ? Optional.of(config.pickType()) : Optional.empty();
        return new FunctionSignature("fn" + signatures.size(), result, limit, parameters, isPure, 0);
    }

    private String defineFunction(FunctionSignature function, long executionCount, Function<Scope, String> body) {
        Scope scope = new Scope(function, globals.getVariables(), List.copyOf(signatures), executionCount);
        function.limit().ifPresent(scope.boundedValues::add);
        scope.addCost(1 + function.parameters().size() / 2);
        String text = body.apply(scope);
        signatures.add(function.withCost(scope.getCost()));
        String parameters = Stream.concat(
                        function.limit().stream().map(limit -> "int " + LIMIT_PARAMETER),
                        function.parameters().stream().map(Variable::formatParameter))
                .collect(Collectors.joining(", "));
        return function.returnType().map(ScalarType::toString).orElse("void") + " " + function.name() + "(" + parameters
                + ") {\n" + text + "}\n";
    }
}
