package sysy.reference.opt.idiom;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Reduced ordered binary decision diagrams (BDDs; Bryant, "Graph-Based Algorithms for Boolean Function
 * Manipulation", 1986). A Boolean function is represented by the index of its root node. The representation is
 * canonical: equal functions have equal indices.
 */
final class BddManager {
    static final int FALSE = 0;
    static final int TRUE = 1;

    /** The variable index of the two terminal nodes, which is last in the variable order. */
    static final int NO_VARIABLE = 0xFF;

    /**
     * The size limit of the computed table, since BDDs can grow exponentially. Once it is exceeded, all results are
     * invalid.
     */
    private static final int MAX_STEPS = 100_000;

    private static final int KEY_BITS = 20;

    private record Node(int variable, int low, int high) {}

    private final List<Node> nodes =
            new ArrayList<>(List.of(new Node(NO_VARIABLE, FALSE, FALSE), new Node(NO_VARIABLE, TRUE, TRUE)));
    private final Map<Long, Integer> uniqueTable = new HashMap<>();
    private final Map<Long, Integer> computedTable = new HashMap<>();

    boolean isExhausted() {
        return computedTable.size() > MAX_STEPS;
    }

    int getVariableNode(int variableIndex) {
        return getOrCreateNode(variableIndex, FALSE, TRUE);
    }

    /** Returns the lowest variable on which {@code function} depends, or {@link #NO_VARIABLE} for a constant. */
    int getTopVariable(int function) {
        return nodes.get(function).variable;
    }

    /**
     * Returns the cofactor of {@code function} with {@code variable} set to {@code value}. In the variable order,
     * {@code variable} must not follow the top variable of {@code function}.
     */
    int getCofactor(int function, int variable, boolean value) {
        Node node = nodes.get(function);
        return node.variable != variable ? function : value ? node.high : node.low;
    }

    int not(int a) {
        return ifThenElse(a, FALSE, TRUE);
    }

    int and(int a, int b) {
        return ifThenElse(a, b, FALSE);
    }

    int or(int a, int b) {
        return ifThenElse(a, TRUE, b);
    }

    int xor(int a, int b) {
        return b == FALSE ? a : ifThenElse(a, not(b), b);
    }

    /** The ITE operator: returns the BDD of {@code condition ? ifTrue : ifFalse}. */
    int ifThenElse(int condition, int ifTrue, int ifFalse) {
        if (condition <= TRUE || ifTrue == ifFalse || isExhausted()) {
            return condition == TRUE ? ifTrue : ifFalse;
        }
        if (ifTrue == TRUE && ifFalse == FALSE) {
            return condition;
        }
        long key = packKey(condition, ifTrue, ifFalse);
        Integer result = computedTable.get(key);
        if (result == null) {
            int topVariable =
                    Math.min(getTopVariable(condition), Math.min(getTopVariable(ifTrue), getTopVariable(ifFalse)));
            result = getOrCreateNode(
                    topVariable,
                    ifThenElse(
                            getCofactor(condition, topVariable, false),
                            getCofactor(ifTrue, topVariable, false),
                            getCofactor(ifFalse, topVariable, false)),
                    ifThenElse(
                            getCofactor(condition, topVariable, true),
                            getCofactor(ifTrue, topVariable, true),
                            getCofactor(ifFalse, topVariable, true)));
            computedTable.put(key, result);
        }
        return result;
    }

    private int getOrCreateNode(int variable, int low, int high) {
        return low == high
                ? low
                : uniqueTable.computeIfAbsent(packKey(variable, low, high), key -> {
                    nodes.add(new Node(variable, low, high));
                    return nodes.size() - 1;
                });
    }

    /**
     * Packs three indices into a hash key. Multiplying by an odd constant is a bijection that spreads the keys
     * evenly.
     */
    private static long packKey(long a, long b, long c) {
        return ((((a << KEY_BITS) | b) << KEY_BITS) | c) * 0x9E37_79B9_7F4A_7C15L;
    }
}
