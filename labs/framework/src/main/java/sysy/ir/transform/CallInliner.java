package sysy.ir.transform;

import static java.util.Objects.requireNonNull;

import java.util.List;
import sysy.ir.Alloca;
import sysy.ir.BasicBlock;
import sysy.ir.Builder;
import sysy.ir.Call;
import sysy.ir.Function;
import sysy.ir.Instruction;
import sysy.ir.Op;
import sysy.ir.Parameter;
import sysy.ir.Phi;
import sysy.ir.Terminator;
import sysy.ir.Type;

/** Inline expansion: replaces a call by a clone of the callee's body. */
public final class CallInliner {
    /**
     * The bytes that inlining may add to a stack frame. A recursive caller has a frame per level, so its limit is
     * lower.
     */
    private static final long MAX_ADDED_FRAME_BYTES = 1 << 16;

    private static final long MAX_RECURSIVE_FRAME_BYTES = 64;

    private CallInliner() {}

    /**
     * Returns whether the allocas of {@code callee} can move into the frame of {@code caller} without risking stack
     * overflow.
     */
    public static boolean isWithinFrameLimit(Function callee, Function caller, boolean callerIsRecursive) {
        long added = computeFrameBytes(callee);
        return added == 0
                || (callerIsRecursive
                        ? added + computeFrameBytes(caller) <= MAX_RECURSIVE_FRAME_BYTES
                        : added <= MAX_ADDED_FRAME_BYTES && computeFrameBytes(caller) <= 16 * MAX_ADDED_FRAME_BYTES);
    }

    /**
     * Inlines {@code body} at {@code call}. {@code body} is the callee or a clone of it, and must not be the
     * caller. Blocks may be left unreachable.
     */
    public static void inline(Call call, Function body) {
        BasicBlock callBlock = call.block();
        Function caller = callBlock.function();
        Cloner cloner = new Cloner();
        for (Parameter parameter : body.parameters()) {
            cloner.substitute(parameter, call.operand(parameter.index()));
        }
        List<BasicBlock> region = body.flowGraph().reversePostorder();
        cloner.copyRegion(region, caller);
        BasicBlock continuation = CfgUpdater.splitBlock(requireNonNull(call.next()), "returned");
        Builder.appendingTo(callBlock, call.line()).jump(cloner.get(body.entry()));
        Phi result = call.type() == Type.VOID ? null : continuation.addPhi(call.type());
        for (BasicBlock block : region) {
            Terminator exit = cloner.get(block).terminator();
            if (exit.is(Op.RETURN)) {
                if (result != null) {
                    result.add(exit.block(), exit.operand(0));
                }
                exit.erase();
                Builder.appendingTo(cloner.get(block), exit.line()).jump(continuation);
            }
        }
        if (result != null) {
            call.replaceUsesWith(result);
        }
        call.erase();
        for (Instruction instruction : cloner.get(body.entry())) {
            if (instruction instanceof Alloca) {
                instruction.moveBefore(caller.entry().first());
            }
        }
    }

    private static long computeFrameBytes(Function function) {
        long bytes = 0;
        for (Instruction instruction : function.entry()) {
            bytes += instruction instanceof Alloca alloca ? alloca.bytes() : 0;
        }
        return bytes;
    }
}
