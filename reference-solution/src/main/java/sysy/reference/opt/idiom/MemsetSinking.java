package sysy.reference.opt.idiom;

import java.util.ArrayDeque;
import java.util.Deque;
import org.jspecify.annotations.Nullable;
import sysy.graph.Loop;
import sysy.ir.Alloca;
import sysy.ir.BasicBlock;
import sysy.ir.Builtin;
import sysy.ir.Call;
import sysy.ir.ElementAddress;
import sysy.ir.Function;
import sysy.ir.FunctionTransform;
import sysy.ir.Instruction;
import sysy.ir.Type;
import sysy.ir.analysis.CfgAnalyses;

/**
 * Memset sinking: moves the initialization of a local array down the dominator tree toward its uses, so that an
 * early return does not execute it.
 */
public final class MemsetSinking implements FunctionTransform {
    @Override
    public void run(Function function) {
        CfgAnalyses cfg = CfgAnalyses.of(function);
        for (Instruction instruction : function.instructions()) {
            if (instruction instanceof Call memset
                    && memset.callee() == Builtin.MEMSET
                    && memset.operand(0) instanceof Alloca array) {
                BasicBlock target = findCommonDominatorOfUses(array, memset, cfg);
                Loop<BasicBlock> loop = cfg.loops().loopOf(memset.block());
                while (target != null && cfg.loops().loopOf(target) != loop) {
                    target = cfg.dominators().immediate(target);
                }
                if (target != null && target != memset.block() && cfg.dominates(memset.block(), target)) {
                    memset.moveBefore(target.firstAfterPhis());
                }
            }
        }
    }

    /**
     * Returns the nearest common dominator of the uses of {@code array} other than {@code memset}. Returns null if
     * there are none, or if its address reaches a pointer phi or select.
     */
    private static @Nullable BasicBlock findCommonDominatorOfUses(Alloca array, Call memset, CfgAnalyses cfg) {
        BasicBlock dominator = null;
        Deque<Instruction> worklist = new ArrayDeque<>(array.users());
        while (!worklist.isEmpty()) {
            Instruction user = worklist.pop();
            if (user instanceof ElementAddress) {
                worklist.addAll(user.users());
            } else if (user.type() == Type.PTR) {
                return null;
            } else if (user != memset) {
                dominator =
                        dominator == null ? user.block() : cfg.dominators().commonDominator(dominator, user.block());
            }
        }
        return dominator;
    }
}
