package sysy.reference.opt.ipo;

import static java.util.Objects.requireNonNull;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import sysy.ir.BasicBlock;
import sysy.ir.Builder;
import sysy.ir.Call;
import sysy.ir.Constant;
import sysy.ir.Function;
import sysy.ir.FunctionTransform;
import sysy.ir.Instruction;
import sysy.ir.Op;
import sysy.ir.Phi;
import sysy.ir.Terminator;
import sysy.ir.Type;
import sysy.ir.analysis.CallGraph;
import sysy.ir.transform.CfgUpdater;
import sysy.ir.transform.Cloner;
import sysy.opt.TailRecursionElimination;

/**
 * Accumulator introduction: turns the recursion {@code return x + f(...)} or {@code return x * f(...)} into a loop
 * with an accumulator phi, by tail recursion elimination. Wrapping integer arithmetic is associative and
 * commutative, so the result is unchanged.
 */
public final class AccumulatorIntroduction implements FunctionTransform {
    @Override
    public void run(Function function) {
        List<Call> calls = CallGraph.findSelfCalls(function);
        calls.removeIf(call -> findAccumulatorOp(call) == null || TailRecursionElimination.passesLocalArray(call));
        if (calls.isEmpty()) {
            return;
        }
        Op op = requireNonNull(findAccumulatorOp(calls.getFirst()));
        calls.removeIf(call -> findAccumulatorOp(call) != op);
        // Compute each term before its call, substituting the identity element (0 or 1) for the call result.
        Constant identity = Constant.ofInt(op == Op.ADD ? 0 : 1);
        Map<BasicBlock, Instruction> terms = new LinkedHashMap<>();
        for (Call call : calls) {
            Cloner cloner = new Cloner();
            cloner.substitute(call, identity);
            for (Instruction instruction : getInstructionsAfter(call)) {
                terms.put(call.block(), cloner.copy(instruction, Builder.before(call)));
            }
        }
        BasicBlock header = TailRecursionElimination.convertToLoop(function, calls);
        Phi accumulator = header.addPhi(Type.I32);
        accumulator.add(function.entry(), identity);
        for (Instruction term : terms.values()) {
            accumulator.add(
                    term.block(), Builder.before(term.block().terminator()).binary(op, accumulator, term));
        }
        CfgUpdater.removeUnreachableBlocks(function);
        for (BasicBlock block : function.blocks()) {
            Terminator exit = block.terminator();
            if (exit.is(Op.RETURN)) {
                exit.setOperand(0, Builder.before(exit).binary(op, accumulator, exit.operand(0)));
            }
        }
    }

    /** Returns the instructions between {@code call} and the terminator of its block. */
    private static List<Instruction> getInstructionsAfter(Call call) {
        List<Instruction> instructions = call.block().instructions();
        return instructions.subList(instructions.indexOf(call) + 1, instructions.size() - 1);
    }

    /**
     * Returns ADD or MUL if the result of {@code call} reaches the return through a chain of that opcode only,
     * otherwise null.
     */
    private static @Nullable Op findAccumulatorOp(Call call) {
        if (call.type() != Type.I32 || call.useCount() != 1) {
            return null;
        }
        List<Instruction> tail = getInstructionsAfter(call);
        if (tail.isEmpty()
                || !tail.stream().allMatch(instruction -> instruction.op().isPure())) {
            return null;
        }
        Instruction last = tail.getLast();
        Instruction current = call;
        while (current != last) {
            if (current.useCount() != 1 || !current.users().getFirst().is(last.op())) {
                return null;
            }
            current = current.users().getFirst();
        }
        return (last.is(Op.ADD) || last.is(Op.MUL)) && TailRecursionElimination.isInTailPosition(last)
                ? last.op()
                : null;
    }
}
