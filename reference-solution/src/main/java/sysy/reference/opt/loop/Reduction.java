package sysy.reference.opt.loop;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.EnumSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import sysy.ir.Builder;
import sysy.ir.Constant;
import sysy.ir.Instruction;
import sysy.ir.Op;
import sysy.ir.Phi;
import sysy.ir.Type;
import sysy.ir.Value;
import sysy.ir.analysis.CanonicalLoop;

/**
 * An integer reduction: a header phi that the loop updates, possibly conditionally, only by addition, only by
 * minimum or only by maximum. Each vector lane can compute a partial result, and the four are combined after the
 * loop.
 *
 * @param phi the accumulator
 * @param op {@code ADD}, {@code SMIN} or {@code SMAX}
 * @param chain the phi and all instructions in the loop that depend on it
 */
public record Reduction(Phi phi, Op op, Set<Instruction> chain) {
    public static @Nullable Reduction of(Phi phi, CanonicalLoop loop) {
        Set<Instruction> chain = new LinkedHashSet<>(List.of(phi));
        Deque<Instruction> worklist = new ArrayDeque<>(chain);
        while (!worklist.isEmpty()) {
            Instruction member = worklist.pop();
            for (Instruction user : member.users()) {
                if (!loop.contains(user.block())) {
                    if (member != loop.getBackedgeValue(phi)) {
                        return null;
                    }
                } else if (chain.add(user)) {
                    worklist.push(user);
                }
            }
        }
        Set<Op> ops = EnumSet.noneOf(Op.class);
        for (Instruction member : chain) {
            List<Boolean> inChain =
                    member.operands().stream().map(chain::contains).toList();
            boolean isReductionStep = switch (member.op()) {
                case ADD, SMIN, SMAX -> !inChain.get(0).equals(inChain.get(1));
                case SUB -> inChain.equals(List.of(true, false));
                case SELECT -> inChain.equals(List.of(false, true, true));
                case PHI -> member == phi || !inChain.contains(false);
                default -> false;
            };
            if (!isReductionStep) {
                return null;
            }
            if (member.op().isBinary()) {
                ops.add(member.is(Op.SUB) ? Op.ADD : member.op());
            }
        }
        return phi.type() == Type.I32 && ops.size() == 1 && chain.contains(loop.getBackedgeValue(phi))
                ? new Reduction(phi, ops.iterator().next(), chain)
                : null;
    }

    /** Emits the vector accumulator's initial value: zero for a sum, otherwise {@code initial} in every lane. */
    public Value emitInitialVector(Value initial, Builder builder) {
        return op == Op.ADD ? Constant.zero(Type.V4I32) : builder.emit(Op.SPLAT, Type.V4I32, initial);
    }

    public Value emitFinalValue(Value initial, Value partialResults, Builder builder) {
        if (op == Op.ADD) {
            return builder.binary(Op.ADD, initial, builder.emit(Op.REDUCE_ADD, Type.I32, partialResults));
        }
        return builder.emit(op == Op.SMIN ? Op.REDUCE_SMIN : Op.REDUCE_SMAX, Type.I32, partialResults);
    }
}
