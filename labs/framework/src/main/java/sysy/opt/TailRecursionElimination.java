package sysy.opt;

import static java.util.Objects.requireNonNull;

import java.util.List;
import sysy.ir.Alloca;
import sysy.ir.BasicBlock;
import sysy.ir.Builder;
import sysy.ir.Call;
import sysy.ir.Function;
import sysy.ir.FunctionTransform;
import sysy.ir.Instruction;
import sysy.ir.Op;
import sysy.ir.Parameter;
import sysy.ir.Phi;
import sysy.ir.Terminator;
import sysy.ir.Type;
import sysy.ir.Value;
import sysy.ir.analysis.CallGraph;
import sysy.ir.analysis.UnderlyingObjects;
import sysy.ir.transform.CfgUpdater;

/**
 * Tail recursion elimination: converts self-recursive tail calls into a loop whose header phis replace the
 * parameters.
 */
public final class TailRecursionElimination implements FunctionTransform {
    private static final int MAX_JUMPS = 8;

    @Override
    public void run(Function function) {
        List<Call> calls = CallGraph.findSelfCalls(function);
        calls.removeIf(call -> !isInTailPosition(call) || passesLocalArray(call));
        if (!calls.isEmpty()) {
            convertToLoop(function, calls);
            CfgUpdater.removeUnreachableBlocks(function);
        }
    }

    /**
     * Returns whether only jumps separate {@code instruction} from a return, which is either void or returns its
     * value.
     */
    public static boolean isInTailPosition(Instruction instruction) {
        Value result = instruction;
        Instruction next = requireNonNull(instruction.next());
        for (int i = 0; i < MAX_JUMPS && next.is(Op.JUMP); i++) {
            BasicBlock target = ((Terminator) next).target(0);
            for (Phi phi : target.phis()) {
                result = phi.valueFrom(next.block()).equals(result) ? phi : result;
            }
            next = target.firstAfterPhis();
        }
        return next.is(Op.RETURN)
                && (next.operandCount() == 0 || next.operand(0).equals(result));
    }

    /**
     * Returns whether {@code call} passes a local array. Iterations would share it, whereas each recursive call has
     * its own.
     */
    public static boolean passesLocalArray(Call call) {
        for (Value argument : call.operands()) {
            if (argument.type() == Type.PTR
                    && UnderlyingObjects.findAll(argument).stream().anyMatch(Alloca.class::isInstance)) {
                return true;
            }
        }
        return false;
    }

    /**
     * Replaces each of {@code calls}, and the rest of its block, by a jump to the new loop header, and returns that
     * header.
     */
    public static BasicBlock convertToLoop(Function function, List<Call> calls) {
        BasicBlock entry = function.entry();
        BasicBlock header = CfgUpdater.splitBlock(entry.first(), "again");
        Terminator start = Builder.appendingTo(entry, header.first().line()).jump(header);
        for (Instruction instruction : header) {
            if (instruction instanceof Alloca) {
                instruction.moveBefore(start);
            }
        }
        for (Parameter parameter : function.parameters()) {
            Phi phi = header.addPhi(parameter.type());
            parameter.replaceUsesWith(phi);
            phi.add(entry, parameter);
            for (Call call : calls) {
                phi.add(call.block(), call.operand(parameter.index()));
            }
        }
        for (Call call : calls) {
            BasicBlock block = call.block();
            CfgUpdater.splitBlock(call, "unreachable");
            Builder.appendingTo(block, call.line()).jump(header);
        }
        return header;
    }
}
