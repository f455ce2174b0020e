package sysy.fuzz.generator;

import java.util.ArrayList;
import java.util.List;

/** Generates calls. Array arguments often alias each other, or a global that the callee accesses directly. */
final class CallGenerator {
    private final ExpressionGenerator expressions;
    private final RandomSource random;
    private final Scope scope;

    CallGenerator(ExpressionGenerator expressions) {
        this.expressions = expressions;
        random = expressions.random();
        scope = expressions.scope();
    }

    String generateCall(FunctionSignature callee) {
        scope.addCost(callee.cost());
        List<String> arguments = new ArrayList<>();
        callee.limit().ifPresent(limit -> arguments.add(generateBoundedArgument(limit)));
        List<Variable> passedArrays = new ArrayList<>();
        for (Variable parameter : callee.parameters()) {
            arguments.add(
                    parameter.isArray()
                            ? generateArrayArgument(parameter, passedArrays)
                            : generateScalarArgument(parameter.type()));
        }
        return callee.name() + "(" + String.join(", ", arguments) + ")";
    }

    /**
     * Returns a self-recursive call that forwards the current function's parameters.
     *
     * @param limit the first argument, which bounds the recursion depth
     * @param changePercent the probability that an argument is replaced by another parameter of its type, and the
     *     probability that a scalar argument is modified
     */
    String generateRecursiveCall(String limit, int changePercent) {
        List<Variable> parameters = scope.function.parameters();
        List<String> arguments = new ArrayList<>(List.of(limit));
        for (Variable parameter : parameters) {
            List<Variable> sameTypeParameters = parameters.stream()
                    .filter(candidate -> candidate.type() == parameter.type()
                            && candidate.dimensions().equals(parameter.dimensions()))
                    .toList();
            String name = (random.nextBoolean(changePercent) ? random.pick(sameTypeParameters) : parameter).name();
            if (parameter.isArray() || !random.nextBoolean(changePercent)) {
                arguments.add(name);
            } else {
                arguments.add(
                        random.nextBoolean(60)
                                ? name + random.pick(" + 1", " - 1", " / 2")
                                : generateScalarArgument(parameter.type()));
            }
        }
        return scope.function.name() + "(" + String.join(", ", arguments) + ")";
    }

    /**
     * Returns an argument within {@code limit}, usually near the upper bound so that loops and recursions iterate.
     */
    private String generateBoundedArgument(BoundedExpression limit) {
        int lowerBound = random.nextBoolean(70) ? Math.max(limit.low(), limit.high() - 3) : limit.low();
        return new IndexGenerator(expressions).generateIndex(limit.high() - lowerBound + 1)
                + (lowerBound == 0 ? "" : " + " + lowerBound);
    }

    private String generateScalarArgument(ScalarType type) {
        return random.nextBoolean(15)
                ? expressions.getLiteralGenerator().generateLiteral(type)
                : expressions.generateExpression(type, random.nextBoolean(70) ? 0 : 1);
    }

    private String generateArrayArgument(Variable parameter, List<Variable> passedArrays) {
        List<Variable> compatibleArrays = scope.getArrays(parameter.type()).stream()
                .filter(candidate ->
                        candidate.access() != Variable.Access.CONSTANT && countValidStartRows(candidate, parameter) > 0)
                .toList();
        List<Variable> aliasCandidates =
                compatibleArrays.stream().filter(passedArrays::contains).toList();
        Variable array =
                random.pick(!aliasCandidates.isEmpty() && random.nextBoolean(50) ? aliasCandidates : compatibleArrays);
        passedArrays.add(array);
        if (array.dimensions().size() == parameter.dimensions().size()) {
            return array.name();
        }
        return array.name() + "["
                + new IndexGenerator(expressions).generateIndex(Math.min(4, countValidStartRows(array, parameter)))
                + "]";
    }

    /**
     * Returns the number of rows of {@code array} at which an argument for {@code parameter} can start, or 0 if the
     * shapes are incompatible. A callee may index past the end of a short row, so two arguments can partially
     * overlap.
     */
    private static int countValidStartRows(Variable array, Variable parameter) {
        List<Integer> arrayDimensions = array.dimensions();
        List<Integer> parameterDimensions = parameter.dimensions();
        if (arrayDimensions.size() == 2
                && parameterDimensions.size() == 1
                && array.getElementCount() >= parameter.getElementCount()) {
            return Math.min(
                    arrayDimensions.get(0),
                    (array.getElementCount() - parameter.getElementCount()) / arrayDimensions.get(1) + 1);
        }
        boolean isLongEnough = arrayDimensions.size() == 1
                && parameterDimensions.size() == 1
                && arrayDimensions.get(0) >= parameterDimensions.get(0);
        return isLongEnough || arrayDimensions.equals(parameterDimensions) ? 1 : 0;
    }
}
