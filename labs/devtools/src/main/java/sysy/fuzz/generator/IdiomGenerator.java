package sysy.fuzz.generator;

import static sysy.fuzz.generator.RandomSource.alternative;

/**
 * Generates inputs for loop idiom recognition: the loops with which SysY programs emulate bitwise operations,
 * shifts and modular arithmetic. Each idiom has near-miss variants that compute a different function, and must not
 * be replaced by the same closed form.
 */
final class IdiomGenerator {
    private final ExpressionGenerator expressions;
    private final RandomSource random;
    private final Scope scope;
    private final int arrayLength;
    private final String a;
    private final String b;
    private final String result;

    IdiomGenerator(ExpressionGenerator expressions, int arrayLength) {
        this.expressions = expressions;
        this.arrayLength = arrayLength;
        random = expressions.random();
        scope = expressions.scope();
        a = scope.newName("left");
        b = scope.newName("right");
        result = scope.newName("r");
    }

    String generate() {
        scope.addCost(3L * Integer.SIZE);
        String text =
                "int " + a + " = " + generateOperand() + ", " + b + " = " + generateOperand() + ", " + result + " = "
                        + random.pick("0", "0", "0", "1", expressions.generateLeaf(ScalarType.INT)) + ";\n"
                        + random.chooseWeighted(
                                "recipe",
                                alternative(4, this::generateBitwiseLoop),
                                alternative(3, this::generateRecurrenceLoop),
                                alternative(1, this::generateModularPowerLoop),
                                alternative(1, this::generateCircularIndexLoop));
        scope.variables.add(Variable.ofScalar(result, ScalarType.INT));
        if (random.nextBoolean(20)) {
            scope.variables.add(Variable.ofScalar(a, ScalarType.INT));
        }
        return text;
    }

    private String generateOperand() {
        String value = expressions.generateOperand(ScalarType.INT, 2);
        return random.nextBoolean(50)
                ? value
                : IndexGenerator.formatFloorMod(value, random.nextBoolean(50) ? 65536 : 998244353);
    }

    private String generateBitwiseLoop() {
        String x = a + " % 2";
        String y = b + " % 2";
        String condition = random.pick(
                x + " && " + y,
                x + " == 1 || " + y + " == 1",
                x + expressions.pickComparisonOperator() + y,
                "(" + a + " + " + b + ") % 2",
                x + " == " + random.nextIntBetween(0, 1));
        String power = scope.newName("bit");
        String shiftOperands =
                a + " = " + a + " / 2;\n" + b + " = " + b + " / " + (random.nextBoolean(92) ? 2 : 4) + ";\n";
        String body = random.chooseWeighted(
                        "bits",
                        alternative(
                                5, () -> "if (" + condition + ") " + result + " = " + result + " + " + power + ";\n"),
                        alternative(2, () -> result + " = " + result + " + (" + condition + ") * " + power + ";\n"),
                        alternative(2, () -> result + " = " + result + " * 2 + " + x + ";\n"),
                        alternative(1, () -> result + " = " + result + " + " + x + ";\n"))
                + shiftOperands + power + " = " + power + " * 2;\n";
        String declaration = "int " + power + " = " + random.pick("1", "1", "1", "2", "256") + ";\n";
        if (random.nextBoolean(55)) {
            return declaration
                    + LoopHeaderTemplate.createZeroBased(
                                    scope,
                                    random.nextBoolean(60)
                                            ? random.nextIntBetween(30, 32)
                                            : random.nextIntBetween(3, 34))
                            .formatLoop(body);
        }
        return declaration + "while (" + random.pick(a, a + " || " + b, a + " && " + b, a + " > 0 || " + b + " > 0")
                + ") {\n" + body + "}\n";
    }

    /**
     * Returns a loop that applies one recurrence step, with a trip count that is usually unknown at compile time.
     */
    private String generateRecurrenceLoop() {
        String modulus = random.pick("7", "256", "10007", "998244353", "2147483647");
        String step = random.pick(
                a + " * " + random.pick("2", "2", "4", "3"),
                a + " / " + random.pick("2", "2", "16", "10"),
                "(" + a + " + " + b + ") % " + modulus,
                "(" + a + " + " + expressions.getLiteralGenerator().generateInt() + ") % " + modulus,
                a + " + " + b);
        String tripCount = scope.newName("times");
        int limit = random.nextBoolean(50) ? arrayLength : 40;
        String text = "int " + tripCount + " = " + new IndexGenerator(expressions).generateIndex(limit) + " - "
                + random.nextIntBetween(0, 1) + ";\n";
        LoopHeaderTemplate loop = LoopHeaderTemplate.createUnitStride(
                scope, 0, new BoundedExpression(tripCount, -1, limit), random.nextBoolean(70));
        return text + loop.formatLoop(a + " = " + step + ";\n") + result + " = " + result + " + " + a + ";\n";
    }

    /** Returns a loop that advances a circular buffer index, whose initial value may be out of range. */
    private String generateCircularIndexLoop() {
        String size = scope.newName("size");
        String step = result + " = (" + result + " + " + random.pick("1", "1", "2") + ") % " + size + ";\n";
        return "int " + size + " = " + a + " % 5 + 5;\n"
                + LoopHeaderTemplate.createZeroBased(scope, arrayLength)
                        .formatLoop(random.pick("", "if (" + result + random.pick(" < ", " <= ") + size + ") ") + step
                                + b + " = " + b + " * 3 + " + result + ";\n")
                + result + " = " + result + " + " + b + ";\n";
    }

    private String generateModularPowerLoop() {
        String modulus = " % " + random.pick("13", "10007", "46337", "1000000007");
        String operator = random.pick(" + ", " * ");
        return "while (" + b + " > 0) {\nif (" + b + " % 2) " + result + " = (" + result + operator + a + ")" + modulus
                + ";\n" + a + " = (" + a + operator + a + ")" + modulus + ";\n" + b + " = " + b + " / 2;\n}\n";
    }
}
