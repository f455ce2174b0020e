package sysy.ir.analysis;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import sysy.ir.Constant;
import sysy.ir.ElementAddress;
import sysy.ir.Instruction;
import sysy.ir.Op;
import sysy.ir.Type;
import sysy.ir.Value;

/**
 * Finds the underlying objects (roots) of a pointer. SysY cannot store a pointer, so use-def chains always lead to
 * them.
 */
public final class UnderlyingObjects {
    private UnderlyingObjects() {}

    /**
     * Returns the global, alloca or parameter that {@code pointer} is based on, or null if a phi or select merges
     * several.
     */
    public static @Nullable Value findUnique(Value pointer) {
        List<Value> roots = findAll(pointer);
        return roots.size() == 1 ? roots.getFirst() : null;
    }

    /** Returns every global, alloca and parameter that {@code pointer} may be based on. */
    public static List<Value> findAll(Value pointer) {
        Value start = stripOffsets(pointer);
        if (!start.is(Op.PHI) && !start.is(Op.SELECT)) {
            return List.of(start);
        }
        List<Value> roots = new ArrayList<>();
        Set<Value> visited = new HashSet<>();
        Deque<Value> worklist = new ArrayDeque<>(List.of(start));
        while (!worklist.isEmpty()) {
            Value value = stripOffsets(worklist.pop());
            if (value.type() != Type.PTR || value instanceof Constant || !visited.add(value)) {
                continue;
            }
            if (value.is(Op.PHI) || value.is(Op.SELECT)) {
                worklist.addAll(((Instruction) value).operands());
            } else {
                roots.add(value);
            }
        }
        return List.copyOf(roots);
    }

    private static Value stripOffsets(Value pointer) {
        Value value = pointer;
        while (value instanceof ElementAddress address) {
            value = address.base();
        }
        return value;
    }
}
