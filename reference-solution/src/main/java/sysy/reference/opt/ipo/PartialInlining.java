package sysy.reference.opt.ipo;

import java.util.ArrayList;
import java.util.List;
import sysy.ir.Alloca;
import sysy.ir.BasicBlock;
import sysy.ir.Builder;
import sysy.ir.Call;
import sysy.ir.Constant;
import sysy.ir.Function;
import sysy.ir.Op;
import sysy.ir.Program;
import sysy.ir.ProgramTransform;
import sysy.ir.Terminator;
import sysy.ir.Type;
import sysy.ir.Value;
import sysy.ir.analysis.CallGraph;
import sysy.ir.analysis.UnderlyingObjects;
import sysy.ir.transform.CallInliner;
import sysy.ir.transform.CfgUpdater;
import sysy.opt.CleanupPasses;

/**
 * Partial inlining: inlines the early-return guards of a recursive function into its callers. In a tree recursion
 * most calls are base cases, which then incur no call overhead.
 */
public final class PartialInlining implements ProgramTransform {
    private static final int MAX_GUARD_SIZE = 14;
    private static final int MAX_CALL_SITES = 10;

    /** A {@code block} that branches either to an early return or to {@code continuation}. */
    private record Guard(BasicBlock block, BasicBlock continuation) {}

    @Override
    public void run(Program program) {
        CallGraph callGraph = new CallGraph(program);
        // Visit the call graph top-down, because inlining into a function would obscure its guards.
        for (int i = program.functions().size() - 1; i >= 0; i--) {
            Function function = program.functions().get(i);
            List<Call> calls = callGraph.getCallsTo(function);
            if (!function.isMain()
                    && calls.size() <= MAX_CALL_SITES
                    && CallGraph.isRecursive(function)
                    && !findGuards(function).isEmpty()) {
                Function wrapper = createGuardWrapper(function);
                for (Guard guard : findGuards(function)) {
                    Terminator branch = guard.block.terminator();
                    branch.setOperand(0, Constant.ofBoolean(branch.target(0) == guard.continuation));
                }
                calls.forEach(call -> CallInliner.inline(call, wrapper));
                CfgUpdater.eraseInstructions(wrapper);
            }
        }
    }

    /** Returns a wrapper that evaluates the guards of {@code function} and calls it if none returns early. */
    private static Function createGuardWrapper(Function function) {
        Function wrapper =
                FunctionCloner.cloneFunction(function, function.symbol(), function.parameters(), function.returnType());
        List<Guard> guards = findGuards(wrapper);
        Guard last = guards.getLast();
        Builder builder = Builder.appendingTo(
                wrapper.addBlock("call"), last.block.terminator().line());
        Call call = builder.call(function, wrapper.parameters());
        builder.ret(call.type() == Type.VOID ? new Value[0] : new Value[] {call});
        last.block.terminator().replaceTarget(last.continuation, builder.block());
        CleanupPasses.run(wrapper);
        return wrapper;
    }

    private static List<Guard> findGuards(Function function) {
        List<Guard> guards = new ArrayList<>();
        BasicBlock block = function.entry();
        int size = 0;
        while (block.terminator().is(Op.BRANCH) && isSafeToReexecute(block)) {
            BasicBlock exit = block.successors().stream()
                    .filter(PartialInlining::isEarlyReturn)
                    .findFirst()
                    .orElse(block);
            BasicBlock continuation = block.terminator().otherTarget(exit);
            size += (int) block.instructions().stream()
                    .filter(instruction -> !(instruction instanceof Alloca))
                    .count();
            if (exit == block || continuation.onlyPredecessor() == null || size > MAX_GUARD_SIZE) {
                break;
            }
            guards.add(new Guard(block, continuation));
            block = continuation;
        }
        return guards;
    }

    private static boolean isEarlyReturn(BasicBlock block) {
        Terminator terminator = block.terminator();
        return block.size() <= MAX_GUARD_SIZE / 2
                && isSafeToReexecute(block)
                && (terminator.is(Op.RETURN)
                        || (terminator.is(Op.JUMP)
                                && terminator.target(0).firstAfterPhis().is(Op.RETURN)));
    }

    /**
     * Returns whether {@code block} can execute in the caller and again in the callee: it has no store, no call and
     * no load from a local array.
     */
    private static boolean isSafeToReexecute(BasicBlock block) {
        return block.instructions().stream()
                .noneMatch(instruction -> instruction.is(Op.STORE)
                        || instruction.is(Op.CALL)
                        || (instruction.is(Op.LOAD)
                                && UnderlyingObjects.findAll(instruction.pointer()).stream()
                                        .anyMatch(Alloca.class::isInstance)));
    }
}
