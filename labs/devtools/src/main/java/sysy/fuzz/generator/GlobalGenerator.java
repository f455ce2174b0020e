package sysy.fuzz.generator;

import static sysy.fuzz.generator.RandomSource.alternative;
import static sysy.fuzz.generator.RandomSource.alternativeIf;

import java.util.ArrayList;
import java.util.List;
import java.util.StringJoiner;
import java.util.stream.Collectors;

/** Generates the global variables, and the code in {@code main} that initializes and prints them. */
final class GlobalGenerator {
    private final GeneratorConfig config;
    private final RandomSource random;
    private final LiteralGenerator literals;
    private final List<Variable> variables = new ArrayList<>();

    GlobalGenerator(GeneratorConfig config) {
        this.config = config;
        random = config.random();
        literals = new LiteralGenerator(random);
        int length = config.arrayLength();
        addGlobal(ScalarType.INT, List.of(length));
        if (config.theme() == Theme.NESTS) {
            ScalarType type = config.pickType();
            addGlobal(type, List.of(length, length));
            addGlobal(type, random.nextBoolean(50) ? List.of(length, length) : List.of(length * length));
        }
        for (int count = random.nextIntBetween(1, config.theme() == Theme.LOOPS ? 4 : 2); count > 0; count--) {
            addGlobal(
                    config.pickType(),
                    random.pick(List.of(
                            List.of(length),
                            List.of(length),
                            List.of(length, length),
                            List.of(length, length),
                            List.of(length + 4, random.nextIntBetween(1, 3)),
                            List.of(2, random.nextIntBetween(1, 3), random.nextIntBetween(2, 4)))));
        }
        for (int count = random.nextIntBetween(1, 3); count > 0; count--) {
            addGlobal(config.pickType(), List.of());
        }
        if (random.nextBoolean(40)) {
            List<Integer> dimensions = random.nextBoolean(50) ? List.of() : List.of(random.nextIntBetween(2, length));
            variables.add(new Variable("TABLE", config.pickType(), dimensions, Variable.Access.CONSTANT));
        }
    }

    private void addGlobal(ScalarType type, List<Integer> dimensions) {
        variables.add(new Variable("g" + variables.size(), type, dimensions, Variable.Access.WRITABLE));
    }

    List<Variable> getVariables() {
        return variables;
    }

    /** Returns an array parameter for which at least one global is a valid argument. */
    Variable createArrayParameter(String name) {
        int length = config.arrayLength();
        Variable argument = random.pick(variables.stream()
                .filter(global -> global.isWritable()
                        && global.isArray()
                        && global.dimensions().getFirst() >= length)
                .toList());
        boolean isMatrix = argument.dimensions().equals(List.of(length, length)) && random.nextBoolean(60);
        return new Variable(
                name, argument.type(), isMatrix ? argument.dimensions() : List.of(length), argument.access());
    }

    String generateDeclarations() {
        StringBuilder text = new StringBuilder();
        for (Variable global : variables) {
            text.append(global.formatDeclaration());
            if (!global.isWritable() || random.nextBoolean(50)) {
                text.append(" = ")
                        .append(
                                global.isArray()
                                        ? InitializerGenerator.generateInitializer(
                                                random,
                                                global.dimensions(),
                                                () -> literals.generateLiteral(global.type()))
                                        : literals.generateLiteral(global.type()));
            }
            text.append(";\n");
        }
        return text.toString();
    }

    /**
     * Returns statements that initialize most of the globals, and appends the values that they read to
     * {@code input}.
     */
    String generateInitialization(Scope mainScope, StringJoiner input) {
        StringBuilder text = new StringBuilder();
        for (Variable global : variables) {
            if (global.isWritable()) {
                text.append(random.chooseWeighted(
                        "fill",
                        alternative(6, () -> generateRead(global, input)),
                        alternative(global.isArray() ? 1 : 4, () -> ""),
                        alternativeIf(global.dimensions().size() == 1, 2, () -> generateFillLoop(global, mainScope))));
            }
        }
        return text.toString();
    }

    String generateRead(Variable variable, StringJoiner input) {
        StringJoiner line = new StringJoiner(" ");
        if (variable.isArray()) {
            line.add(String.valueOf(variable.getElementCount()));
        }
        for (int i = 0; i < variable.getElementCount(); i++) {
            line.add(literals.generateInputValue(variable.type()));
        }
        input.add(line.toString());
        return variable.isArray()
                ? "get" + getArrayFunctionSuffix(variable) + "(" + variable.name() + ");\n"
                : variable.name() + " = get" + variable.type() + "();\n";
    }

    private String generateFillLoop(Variable array, Scope mainScope) {
        LoopHeaderTemplate loop = LoopHeaderTemplate.createZeroBased(mainScope, array.getElementCount());
        String i = loop.counter().text();
        return loop.formatLoop(array.name() + "[" + i + "] = (" + i + " * " + literals.generateInt() + " + "
                + literals.generateInt() + ") % " + literals.generateDivisor() + ";\n");
    }

    /**
     * Returns statements that modify every writable global scalar, and one element of every writable global array.
     */
    String generateMutations(ExpressionGenerator expressions) {
        return variables.stream()
                .filter(Variable::isWritable)
                .map(expressions::generateLvalue)
                .map(lvalue -> lvalue + " = " + lvalue + " + " + random.nextIntBetween(1, 9) + ";\n")
                .collect(Collectors.joining());
    }

    /**
     * Returns statements that print the writable globals. Some arrays are printed as a checksum, so that their
     * address does not escape to the runtime library and more optimizations apply.
     */
    String generateOutput(Scope mainScope) {
        StatementGenerator statements = new StatementGenerator(config, mainScope);
        StringBuilder text = new StringBuilder();
        for (Variable global : variables) {
            if (!global.isWritable()) {
                continue;
            }
            if (!global.isArray()) {
                text.append(statements.generatePrint(global.type(), type -> global.name()));
            } else if (global.dimensions().size() == 1 && global.type() == ScalarType.INT && random.nextBoolean(25)) {
                String sum = mainScope.newName("sum");
                LoopHeaderTemplate loop = LoopHeaderTemplate.createZeroBased(mainScope, global.getElementCount());
                String element = global.name() + "[" + loop.counter().text() + "]";
                text.append("int " + sum + " = 0;\n")
                        .append(loop.formatLoop(sum + " = " + sum + " * 31 + " + element + ";\n"))
                        .append(statements.generatePrint(ScalarType.INT, type -> sum));
            } else {
                text.append("put" + getArrayFunctionSuffix(global) + "(" + global.getElementCount() + ", "
                        + global.name() + ");\n");
            }
        }
        return text.toString();
    }

    private static String getArrayFunctionSuffix(Variable array) {
        return array.type() == ScalarType.INT ? "array" : "farray";
    }
}
