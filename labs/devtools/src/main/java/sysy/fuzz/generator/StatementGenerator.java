package sysy.fuzz.generator;

import static sysy.fuzz.generator.RandomSource.alternative;
import static sysy.fuzz.generator.RandomSource.alternativeIf;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;

/** Generates the statements of one block. The text of every statement ends with a newline. */
final class StatementGenerator {
    private static final int MAX_DEPTH = 3;

    private final GeneratorConfig config;
    private final RandomSource random;
    private final Scope scope;
    private final ExpressionGenerator expressions;

    StatementGenerator(GeneratorConfig config, Scope scope) {
        this.config = config;
        this.scope = scope;
        random = config.random();
        expressions = new ExpressionGenerator(random, scope, false);
    }

    String generateStatements(int count) {
        StringBuilder text = new StringBuilder();
        for (int i = 0; i < count; i++) {
            text.append(generateStatement());
        }
        return text.toString();
    }

    private String generateStatement() {
        scope.addCost(1);
        boolean canNest = scope.depth < MAX_DEPTH;
        boolean canLoop = canNest && scope.isWithinBudget(3L * config.arrayLength());
        List<FunctionSignature> callable = scope.findCallableFunctions(candidate -> true);
        int topLevelFactor = scope.depth == 0 ? 2 : 1;
        return random.chooseWeighted(
                "statement",
                alternative(14, this::generateAssignment),
                alternative(5 * topLevelFactor, this::generateDeclaration),
                alternativeIf(canNest, config.getWeight(Theme.SCALARS, 3) * topLevelFactor, this::generateIf),
                alternative(config.getWeight(Theme.SCALARS, 1), this::generateConditionalIdiom),
                alternativeIf(canLoop, 2 * topLevelFactor, this::generateCountedLoop),
                alternativeIf(canLoop, topLevelFactor, this::generateUncountedLoop),
                alternativeIf(
                        canLoop,
                        config.getWeight(Theme.LOOPS, 1) * topLevelFactor * topLevelFactor,
                        this::generateLoopKernel),
                alternativeIf(
                        !callable.isEmpty(),
                        config.getWeight(Theme.CALLS, 4),
                        () -> generateCall(random.pickRecent(callable))),
                alternativeIf(
                        !scope.function.isPure() && scope.isWithinBudget(20),
                        2,
                        () -> generatePrint(config.pickType(), expressions::generateLeaf)),
                alternative(2, this::generateCopyCycle),
                alternativeIf(
                        scope.isWithinBudget(100),
                        config.getWeight(Theme.SCALARS, 1) * topLevelFactor,
                        () -> new IdiomGenerator(expressions, config.arrayLength()).generate()),
                alternativeIf(scope.depth < 2, 1, this::generateLocalArray),
                alternativeIf(
                        canLoop,
                        topLevelFactor,
                        () -> new PartialArrayGenerator(random, scope, config.arrayLength()).generate()),
                alternativeIf(canNest, 2, this::generateRangeGuard),
                alternative(scope.loop == Scope.LoopKind.NONE ? 1 : 4, this::generateEarlyExit));
    }

    String generateLoopKernel() {
        if (scope.isWithinBudget(WrappingNestGenerator.COST) && random.nextBoolean(config.getWeight(Theme.NESTS, 3))) {
            return new WrappingNestGenerator(random, scope).generate();
        }
        if (random.nextBoolean(config.getWeight(Theme.LOOPS, 3))) {
            return new PartialArrayGenerator(random, scope, config.arrayLength()).generate();
        }
        return random.nextBoolean(config.theme() == Theme.NESTS ? 95 : 20)
                ? new LoopNestGenerator(random, scope, config.arrayLength()).generate()
                : new ArrayLoopGenerator(random, config.arrayLength()).generate(scope);
    }

    private String generateExpression(ScalarType type) {
        String value = expressions.generateExpression(type, random.nextBoolean(60) ? 1 : 2);
        return type == ScalarType.INT && config.modulus() > 0 ? "(" + value + ") % " + config.modulus() : value;
    }

    private String generateDeclaration() {
        if (random.nextBoolean(20)) {
            int limit = random.nextIntBetween(2, config.arrayLength());
            String value = IndexGenerator.formatFloorMod(expressions.generateOperand(ScalarType.INT, 2), limit);
            String name = scope.newName("k");
            scope.boundedValues.add(new BoundedExpression(name, 0, limit - 1));
            return "int " + name + " = " + value + ";\n";
        }
        ScalarType type = config.pickType();
        return declareVariable(type, generateExpression(type));
    }

    String declareVariable(ScalarType type, String value) {
        Variable variable = Variable.ofScalar(scope.newName(type == ScalarType.INT ? "v" : "f"), type);
        scope.variables.add(variable);
        return variable.formatDeclaration() + " = " + value + ";\n";
    }

    private String generateLocalArray() {
        List<Integer> dimensions = random.pick(List.of(
                List.of(random.nextIntBetween(1, 5)), List.of(2, 3), List.of(5, 8), List.of(config.arrayLength())));
        Variable array = new Variable(scope.newName("t"), config.pickType(), dimensions, Variable.Access.WRITABLE);
        boolean isConstant = random.nextBoolean(30);
        String values = InitializerGenerator.generateInitializer(
                random,
                dimensions,
                () -> isConstant
                        ? expressions.getLiteralGenerator().generateLiteral(array.type())
                        : expressions.generateLeaf(array.type()));
        scope.variables.add(isConstant && random.nextBoolean(50) ? array.asReadOnly() : array);
        scope.addCost(array.getElementCount() / 2);
        return array.formatDeclaration() + " = " + values + ";\n";
    }

    /** Returns an assignment, usually a read-modify-write so that the old value still affects the output. */
    String generateAssignment() {
        List<Variable> targets = scope.findVariables(Variable::isWritable);
        if (targets.isEmpty()) {
            return generateDeclaration();
        }
        Variable variable = random.pickRecent(targets);
        String target = expressions.generateLvalue(variable);
        scope.lastLeaf = target;
        boolean needsConversion = variable.type() == ScalarType.FLOAT && random.nextBoolean(8);
        String value = needsConversion ? expressions.generateLeaf(ScalarType.INT) : generateExpression(variable.type());
        return target + " = " + (random.nextBoolean(55) ? target + random.pick(" + ", " - ") : "") + value + ";\n";
    }

    /**
     * Returns assignments that rotate values among variables, which creates a parallel-copy cycle in phi
     * elimination.
     */
    private String generateCopyCycle() {
        ScalarType type = config.pickType();
        List<Variable> targets = scope.findVariables(candidate -> candidate.isWritable() && candidate.type() == type);
        if (targets.size() < 2) {
            return generateDeclaration();
        }
        String target = expressions.generateLvalue(random.pickRecent(targets));
        StringBuilder text = new StringBuilder(declareVariable(type, target));
        for (int count = random.nextIntBetween(1, 4); count > 0; count--) {
            String next = expressions.generateLvalue(random.pickRecent(targets));
            text.append(target + " = " + next + ";\n");
            target = next;
        }
        return text + target + " = " + getLastVariableName() + ";\n";
    }

    private String getLastVariableName() {
        return scope.variables.getLast().name();
    }

    /**
     * Returns a conditional idiom: minimum, maximum, absolute value, conditional addition, branches with common
     * code, a guarded division, or a flag that is tested again (for jump threading).
     */
    private String generateConditionalIdiom() {
        ScalarType type = config.pickType();
        String other = expressions.generateLeaf(type);
        String text = declareVariable(type, generateExpression(type));
        String x = getLastVariableName();
        String conditionPrefix = "if (" + x + expressions.pickComparisonOperator();
        return text
                + random.chooseWeighted(
                        "idiom",
                        alternative(3, () -> conditionPrefix + other + ") " + x + " = " + other + ";\n"),
                        alternative(
                                2,
                                () -> conditionPrefix + "0) " + x + " = " + random.pick("-", "0 - ", other + " + ") + x
                                        + ";\n"),
                        alternative(
                                2,
                                () -> conditionPrefix + other + ") " + x + " = " + x + random.pick(" - ", " + ") + other
                                        + ";\n"),
                        alternative(2, () -> {
                            String shared = x + " = (" + generateExpression(type) + ") * ";
                            return conditionPrefix + other + ") " + shared + expressions.generateLeaf(type) + ";\nelse "
                                    + shared + other + ";\n";
                        }),
                        alternativeIf(type == ScalarType.INT, 2, () -> expressions.generateGuardedDivision(x)),
                        alternative(3, () -> {
                            String flag = declareVariable(ScalarType.INT, "0");
                            String name = getLastVariableName();
                            return flag + conditionPrefix + other + ") " + name + " = "
                                    + random.pick("1", "1", "-1", "2") + ";\n"
                                    + "if (" + name + random.pick("", " == 0", " > 0") + ") "
                                    + generateBlock(scope.createBlockScope())
                                    + "\n";
                        }));
    }

    private String generateIf() {
        List<FunctionSignature> predicates =
                scope.findCallableFunctions(candidate -> candidate.returnType().isPresent());
        String condition = expressions.generateCondition(random.nextIntBetween(1, 3));
        if (!predicates.isEmpty() && random.nextBoolean(20)) {
            condition += random.pick(" && ", " || ")
                    + new CallGenerator(expressions).generateCall(random.pick(predicates)) + " > 0";
        }
        String text = "if (" + condition + ") " + generateBlock(scope.createBlockScope());
        if (random.nextBoolean(12)) {
            return text + " else " + generateIf();
        }
        return text + (random.nextBoolean(45) ? " else " + generateBlock(scope.createBlockScope()) : "") + "\n";
    }

    /** Returns an {@code if} whose range check makes a local variable safe as a subscript or a divisor. */
    private String generateRangeGuard() {
        List<Variable> locals = new ArrayList<>(scope.getLocals());
        locals.retainAll(scope.getScalars(ScalarType.INT));
        if (locals.isEmpty()) {
            return generateDeclaration();
        }
        Variable local = random.pick(locals);
        int low = random.nextIntBetween(-1, 1);
        BoundedExpression value = new BoundedExpression(
                local.name(),
                low,
                random.nextBoolean(70) ? config.arrayLength() - 1 : random.nextIntBetween(50, 70000));
        Scope innerScope = scope.createBlockScope();
        innerScope.variables.set(innerScope.variables.indexOf(local), local.asReadOnly());
        innerScope.boundedValues.add(value);
        String x = local.name();
        return "if (" + x + random.pick(" >= " + low, " > " + (low - 1)) + " && " + x
                + random.pick(" <= " + value.high(), " < " + (value.high() + 1)) + ") " + generateBlock(innerScope)
                + "\n";
    }

    private String generateBlock(Scope innerScope) {
        return "{\n" + generateBlockBody(innerScope, random.nextIntBetween(1, scope.depth == 0 ? 3 : 2)) + "}";
    }

    /**
     * Returns up to {@code count} statements and a final assignment, which may use the variables that they declare.
     */
    private String generateBlockBody(Scope innerScope, int count) {
        StatementGenerator statements = new StatementGenerator(config, innerScope);
        return statements.generateStatements(count - random.nextIntBetween(0, 1)) + statements.generateAssignment();
    }

    private String generateCountedLoop() {
        LoopHeaderTemplate loop = LoopHeaderTemplate.createRandom(expressions, config.arrayLength());
        String text = loop.formatLoop(generateBlockBody(loop.createBodyScope(scope), random.nextIntBetween(1, 3)));
        if (random.nextBoolean(40)) {
            scope.variables.add(Variable.ofScalar(loop.counter().text(), ScalarType.INT));
        }
        return text;
    }

    /**
     * Returns a loop whose induction variable has no known range: it is divided repeatedly, or starts at an
     * arbitrary value and may wrap.
     */
    private String generateUncountedLoop() {
        String name = scope.newName("u");
        String start = random.nextBoolean(25)
                ? "2147483640"
                : expressions.generateExpression(ScalarType.INT, random.nextIntBetween(0, 1));
        String text = "int " + name + " = " + start + ";\n";
        Scope innerScope = scope.createLoopScope(Scope.LoopKind.STEPS_FIRST, config.arrayLength());
        innerScope.variables.add(Variable.ofScalar(name, ScalarType.INT).asReadOnly());
        String condition = random.pick(" > 0", " != 0");
        String step = " / " + random.pick("2", "10", "16");
        if (random.nextBoolean(60)) {
            boolean isAscending = random.nextBoolean(70);
            String end = scope.newName("end");
            String sign = isAscending ? " + " : " - ";
            text += "int " + end + " = " + name + sign + "("
                    + new IndexGenerator(expressions).generateIndex(config.arrayLength()) + ");\n";
            condition = random.pick(" != ", isAscending ? " < " : " > ") + end;
            step = sign + "1";
        }
        text += "while (" + name + condition + ") {\n" + name + " = " + name + step + ";\n"
                + generateBlockBody(innerScope, 1) + "}\n";
        scope.variables.add(Variable.ofScalar(name, ScalarType.INT));
        return text;
    }

    private String generateEarlyExit() {
        String condition = "if (" + expressions.generateCondition(1) + " && " + expressions.generateCondition(1) + ") ";
        boolean isMain = scope.function.name().equals("main");
        if (scope.loop == Scope.LoopKind.NONE && isMain) {
            return generateAssignment();
        }
        if (scope.loop == Scope.LoopKind.NONE || (!isMain && random.nextBoolean(20))) {
            return condition + "return"
                    + scope.function
                            .returnType()
                            .map(type -> " " + generateExpression(type))
                            .orElse("") + ";\n";
        }
        return condition + (scope.loop == Scope.LoopKind.STEPS_FIRST && random.nextBoolean(60) ? "continue" : "break")
                + ";\n";
    }

    String generateCall(FunctionSignature callee) {
        String call = new CallGenerator(expressions).generateCall(callee);
        return callee.returnType().isEmpty() || (!callee.isPure() && random.nextBoolean(10))
                ? call + ";\n"
                : declareVariable(callee.returnType().get(), call);
    }

    /** Returns statements that print {@code value}, unless it is a NaN, whose sign is target-dependent. */
    String generatePrint(ScalarType type, Function<ScalarType, String> value) {
        if (type == ScalarType.INT) {
            return "putint(" + value.apply(type) + "); putch(10);\n";
        }
        String text = declareVariable(type, value.apply(type));
        return text + "if (" + getLastVariableName() + " == " + getLastVariableName() + ") putfloat("
                + getLastVariableName() + "); putch(10);\n";
    }

    /**
     * Returns final statements that make all locals observable: a checksum is returned, or printed in a void
     * function.
     */
    String generateEpilogue() {
        List<Variable> locals = scope.getLocals();
        StringBuilder text = new StringBuilder();
        for (Variable array : locals) {
            if (array.isArray() && !scope.function.parameters().contains(array)) {
                text.append(declareVariable(
                        array.type(), expressions.generateLvalue(array) + " - " + expressions.generateLvalue(array)));
            }
        }
        Function<ScalarType, String> checksum = type -> expressions.generateChecksum(scope.getLocals(), type);
        return text
                + scope.function
                        .returnType()
                        .map(type -> "return " + checksum.apply(type) + ";\n")
                        .orElseGet(() -> generatePrint(ScalarType.INT, checksum));
    }
}
