package sysy.opt;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import org.jspecify.annotations.Nullable;
import sysy.ir.Compare;
import sysy.ir.Constant;
import sysy.ir.ElementAddress;
import sysy.ir.Folding;
import sysy.ir.Function;
import sysy.ir.FunctionTransform;
import sysy.ir.Instruction;
import sysy.ir.Phi;
import sysy.ir.Value;

/**
 * Instruction combining: applies constant folding and algebraic simplification until a fixed point is reached. A
 * rule returns the instruction's replacement, or null if it does not match. Constants are canonicalized to the
 * right operand and reassociated outward, which is the form that other passes expect.
 */
public final class InstCombine implements FunctionTransform {
    @Override
    public void run(Function function) {
        Deque<Instruction> worklist = new ArrayDeque<>(function.instructions());
        while (!worklist.isEmpty()) {
            Instruction instruction = worklist.pop();
            if (instruction.isErased()) {
                continue;
            }
            if (instruction.op().isPure() && instruction.isUnused()) {
                eraseWithOperands(instruction);
                continue;
            }
            Instruction previous = instruction.previous();
            Value replacement = simplify(instruction);
            if (replacement == null) {
                continue;
            }
            for (Instruction user : instruction.users()) {
                worklist.add(user);
            }
            // The rule inserted its new instructions just before this one. Visit them next.
            for (Instruction inserted = instruction.previous();
                    inserted != previous && inserted != null;
                    inserted = inserted.previous()) {
                worklist.push(inserted);
            }
            instruction.replaceUsesWith(replacement);
            eraseWithOperands(instruction);
        }
    }

    /**
     * Erases {@code instruction} and the operands that become dead. Rules test use counts, so this cannot be
     * deferred.
     */
    private static void eraseWithOperands(Instruction instruction) {
        Deque<Instruction> dead = new ArrayDeque<>(List.of(instruction));
        while (!dead.isEmpty()) {
            Instruction next = dead.pop();
            if (next.isErased()) {
                continue;
            }
            List<Value> operands = next.operands();
            next.erase();
            for (Value operand : operands) {
                if (operand instanceof Instruction source && source.op().isPure() && source.isUnused()) {
                    dead.push(source);
                }
            }
        }
    }

    private static @Nullable Value simplify(Instruction instruction) {
        if (instruction.op().isBinary()) {
            return ArithmeticSimplifier.simplifyBinary(instruction);
        }
        return switch (instruction.op()) {
            case PHI -> ((Phi) instruction).onlyValue();
            case ICMP, FCMP -> CompareSimplifier.simplifyCompare((Compare) instruction);
            case SELECT -> CompareSimplifier.simplifySelect(instruction);
            case ADDRESS -> AddressSimplifier.simplifyAddress((ElementAddress) instruction);
            case LOAD -> AddressSimplifier.simplifyLoad(instruction);
            case EXTRACT ->
                instruction.operand(0) instanceof Constant lanes
                        ? Constant.of(instruction.type(), lanes.value())
                        : null;
            case INSERT ->
                instruction.operand(0) instanceof Constant lanes
                                && instruction.operand(1) instanceof Constant lane
                                && lanes.value() == lane.value()
                        ? lanes
                        : null;
            default ->
                instruction.op().isPure() && instruction.operand(0) instanceof Constant operand
                        ? Folding.unary(instruction.op(), instruction.type(), operand)
                        : null;
        };
    }
}
