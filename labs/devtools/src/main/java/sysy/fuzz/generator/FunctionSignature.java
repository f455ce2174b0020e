package sysy.fuzz.generator;

import java.util.List;
import java.util.Optional;

/**
 * The signature of a generated function, with the summary that its call sites need.
 *
 * @param returnType the return type, or empty for {@code void}
 * @param limit if present, an extra first parameter whose argument must lie within these bounds
 * @param isPure whether the function prints nothing and writes only its own locals
 * @param cost the estimated number of statements that one call executes
 */
record FunctionSignature(
        String name,
        Optional<ScalarType> returnType,
        Optional<BoundedExpression> limit,
        List<Variable> parameters,
        boolean isPure,
        long cost) {
    FunctionSignature withCost(long statementCount) {
        return new FunctionSignature(name, returnType, limit, parameters, isPure, statementCount);
    }

    boolean hasReturnType(ScalarType type) {
        return returnType.equals(Optional.of(type));
    }
}
