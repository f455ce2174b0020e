package sysy.fuzz.generator;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;

/** The generator's context at a program point: the visible variables, known value ranges and execution count. */
final class Scope {
    /** The budget for the estimated number of statements that one call of a function executes. */
    private static final long MAX_COST = 4000;

    /** The form of the innermost loop, which determines whether {@code break} and {@code continue} are allowed. */
    enum LoopKind {
        NONE,
        /** The counter is updated at the end of the body, so {@code continue} would cause an infinite loop. */
        STEPS_LAST,
        STEPS_FIRST
    }

    /** The state that all scopes of one function share: its estimated cost and the number of generated names. */
    private static final class FunctionState {
        long cost;
        int nameCount;
    }

    final FunctionSignature function;
    final LoopKind loop;
    final int depth;
    final List<Variable> variables;
    final List<BoundedExpression> boundedValues;

    /** The counters of the enclosing loops, the innermost last. */
    final List<BoundedExpression> counters;

    /** Previously generated int operands, which are reused to create common subexpressions for value numbering. */
    final List<String> operands;

    String lastLeaf = "";

    private final List<FunctionSignature> callees;
    private final FunctionState functionState;
    private final long executionCount;
    private final int firstLocalIndex;

    /** Creates the scope of a function body that executes {@code executionCount} times per non-recursive call. */
    Scope(FunctionSignature function, List<Variable> globals, List<FunctionSignature> callees, long executionCount) {
        this.function = function;
        this.callees = callees;
        this.executionCount = executionCount;
        loop = LoopKind.NONE;
        depth = 0;
        functionState = new FunctionState();
        boundedValues = new ArrayList<>();
        counters = new ArrayList<>();
        operands = new ArrayList<>();
        variables = new ArrayList<>(globals);
        firstLocalIndex = globals.size();
        variables.addAll(function.parameters());
        if (function.isPure()) {
            variables.replaceAll(
                    variable -> variable.isArray() || globals.contains(variable) ? variable.asReadOnly() : variable);
        }
    }

    private Scope(Scope outer, LoopKind loop, int tripCount) {
        this.loop = loop;
        function = outer.function;
        callees = outer.callees;
        executionCount = outer.executionCount * Math.max(1, tripCount);
        depth = outer.depth + 1;
        functionState = outer.functionState;
        boundedValues = new ArrayList<>(outer.boundedValues);
        counters = new ArrayList<>(outer.counters);
        operands = new ArrayList<>(outer.operands);
        variables = new ArrayList<>(outer.variables);
        firstLocalIndex = outer.firstLocalIndex;
    }

    Scope createBlockScope() {
        return new Scope(this, loop, 1);
    }

    Scope createLoopScope(LoopKind kind, int tripCount) {
        return new Scope(this, kind, tripCount);
    }

    String newName(String prefix) {
        return prefix + functionState.nameCount++;
    }

    /**
     * Returns whether {@code statementCount} more statements in this scope keep the function within its cost budget.
     */
    boolean isWithinBudget(long statementCount) {
        return functionState.cost + executionCount * statementCount <= MAX_COST;
    }

    void addCost(long statementCount) {
        functionState.cost += executionCount * statementCount;
    }

    long getCost() {
        return functionState.cost;
    }

    List<Variable> findVariables(Predicate<Variable> predicate) {
        return variables.stream().filter(predicate).toList();
    }

    List<Variable> getScalars(ScalarType type) {
        return findVariables(variable -> variable.type() == type && !variable.isArray());
    }

    List<Variable> getArrays(ScalarType type) {
        return findVariables(variable -> variable.type() == type && variable.isArray());
    }

    /** Returns the parameters and local variables. No call can modify the scalars among them. */
    List<Variable> getLocals() {
        return List.copyOf(variables.subList(firstLocalIndex, variables.size()));
    }

    List<FunctionSignature> findCallableFunctions(Predicate<FunctionSignature> predicate) {
        return callees.stream()
                .filter(callee -> (callee.isPure() || !function.isPure()) && isWithinBudget(callee.cost()))
                .filter(predicate)
                .toList();
    }
}
