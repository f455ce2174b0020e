package sysy.fuzz.generator;

import java.util.List;
import java.util.Optional;
import java.util.StringJoiner;

/** The entry point of random program generation: generates one program and its input. */
public final class ProgramGenerator {
    private static final String TO_INT_DEFINITION =
            "int " + ExpressionGenerator.TO_INT + "(float x) {\nif (x > -2e9 && x < 2e9) return x;\nreturn 1;\n}\n";

    private final GeneratorConfig config;
    private final RandomSource random;
    private final GlobalGenerator globals;
    private final FunctionGenerator functions;
    private final StringJoiner input = new StringJoiner("\n", "", "\n");

    private ProgramGenerator(GeneratorConfig config) {
        this.config = config;
        random = config.random();
        globals = new GlobalGenerator(config);
        functions = new FunctionGenerator(config, globals);
    }

    /**
     * Returns a random program of {@code theme}. A few programs print a NaN or run too long, so the caller must
     * interpret each one and discard those.
     */
    public static GeneratedProgram generate(RandomSource random, Theme theme) {
        return new ProgramGenerator(GeneratorConfig.createRandom(random, theme)).generateProgram();
    }

    private GeneratedProgram generateProgram() {
        StringBuilder text = new StringBuilder();
        for (int count = random.nextIntBetween(0, 2); count > 0; count--) {
            text.append(functions.generateSmallFunction());
        }
        if (random.nextBoolean(40)) {
            text.append(functions.generateFunction(random.pick(List.of(Theme.values()))));
        }
        text.append(functions.generateFunction(config.theme())).append(generateMain());
        String converter = text.indexOf(ExpressionGenerator.TO_INT) < 0 ? "" : TO_INT_DEFINITION;
        return new GeneratedProgram(
                BoundaryValues.DECLARATION + globals.generateDeclarations() + converter + text, input.toString());
    }

    private String generateMain() {
        FunctionSignature main =
                new FunctionSignature("main", Optional.of(ScalarType.INT), Optional.empty(), List.of(), false, 0);
        Scope scope = new Scope(main, globals.getVariables(), functions.getSignatures(), 1);
        StatementGenerator statements = new StatementGenerator(config, scope);
        StringBuilder text = new StringBuilder("int main() {\nint count = getint();\n");
        BoundedExpression count = new BoundedExpression("count", 0, random.nextIntBetween(3, config.arrayLength()));
        input.add(String.valueOf(random.nextIntBetween(random.nextBoolean(80) ? count.high() - 2 : 0, count.high())));
        scope.boundedValues.add(count);
        text.append(BoundaryValues.READ_STATEMENT);
        input.add(BoundaryValues.INPUT);
        for (String name : List.of("x", "y", "z")) {
            Variable variable = Variable.ofScalar(name, name.equals("x") ? ScalarType.INT : config.pickType());
            scope.variables.add(variable);
            text.append(variable.type() + " " + globals.generateRead(variable, input));
        }
        text.append(globals.generateInitialization(scope, input));
        for (FunctionSignature function : functions.getSignatures()) {
            text.append(generateCalls(function, scope));
        }
        text.append(statements.generateStatements(random.nextIntBetween(0, 1)));
        String checksum =
                new ExpressionGenerator(random, scope, false).generateChecksum(scope.getLocals(), ScalarType.INT);
        return text + statements.generatePrint(ScalarType.INT, type -> checksum) + globals.generateOutput(scope)
                + "return x;\n}\n";
    }

    /**
     * Returns one or more calls to {@code function}. A single call tends to be inlined with its constant arguments;
     * two calls with a state change between them may both remain calls.
     */
    private String generateCalls(FunctionSignature function, Scope scope) {
        if (function.isPure() && random.nextBoolean(50)) {
            // Globals change between the calls, so memoizing, merging or hoisting the call must not reuse a stale
            // result.
            ExpressionGenerator expressions = new ExpressionGenerator(random, scope, false);
            String call = new CallGenerator(expressions).generateCall(function);
            LoopHeaderTemplate loop = LoopHeaderTemplate.createZeroBased(scope, random.nextBoolean(60) ? 2 : 5);
            String print = new StatementGenerator(config, scope.createBlockScope())
                    .generatePrint(function.returnType().orElseThrow(), _ -> call);
            return loop.formatLoop(print + globals.generateMutations(expressions));
        }
        if (random.nextBoolean(30) && scope.isWithinBudget(4 * function.cost())) {
            LoopHeaderTemplate loop = LoopHeaderTemplate.createZeroBased(scope, random.nextIntBetween(2, 4));
            return loop.formatLoop(generateCallAndPrint(function, loop.createBodyScope(scope)));
        }
        return generateCallAndPrint(function, scope)
                + (random.nextBoolean(45) ? generateCallAndPrint(function, scope) : "");
    }

    private String generateCallAndPrint(FunctionSignature function, Scope scope) {
        StatementGenerator statements = new StatementGenerator(config, scope);
        String call = new CallGenerator(new ExpressionGenerator(random, scope, false)).generateCall(function);
        return function.returnType()
                        .map(type -> statements.generatePrint(type, _ -> call))
                        .orElse(call + ";\n")
                + (random.nextBoolean(50) ? statements.generateAssignment() : "");
    }
}
