package sysy.opt;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import sysy.ir.Call;
import sysy.ir.Function;
import sysy.ir.Instruction;
import sysy.ir.Type;
import sysy.ir.analysis.AliasAnalysis;

/**
 * Dead code elimination (DCE) by mark and sweep. Instructions with side effects and terminators are live, and so
 * are their operands, transitively. All others are erased, including dead phi cycles.
 */
public final class DeadCodeElimination implements MemoryTransform {
    @Override
    public void run(Function function, AliasAnalysis aliasAnalysis) {
        removeDeadCode(function, call -> aliasAnalysis.getEffects(call).isReadOnly());
    }

    /** Removes the dead code of {@code function} without alias analysis, so every call is treated as live. */
    public static void removeDeadCode(Function function) {
        removeDeadCode(function, call -> false);
    }

    private static void removeDeadCode(Function function, Predicate<Call> isRemovable) {
        List<Instruction> instructions = function.instructions();
        Set<Instruction> live = new HashSet<>(2 * instructions.size());
        Deque<Instruction> worklist = new ArrayDeque<>();
        for (Instruction instruction : instructions) {
            if (instruction instanceof Call call ? !isRemovable.test(call) : instruction.type() == Type.VOID) {
                live.add(instruction);
                worklist.push(instruction);
            }
        }
        while (!worklist.isEmpty()) {
            Instruction user = worklist.pop();
            for (int i = 0; i < user.operandCount(); i++) {
                if (user.operand(i) instanceof Instruction operand && live.add(operand)) {
                    worklist.push(operand);
                }
            }
        }
        for (Instruction instruction : instructions) {
            if (!live.contains(instruction)) {
                instruction.erase();
            }
        }
    }
}
