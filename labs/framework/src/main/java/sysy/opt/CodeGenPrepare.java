package sysy.opt;

import static java.util.Objects.requireNonNull;

import java.util.List;
import org.jspecify.annotations.Nullable;
import sysy.graph.Loop;
import sysy.ir.BasicBlock;
import sysy.ir.Builder;
import sysy.ir.Compare;
import sysy.ir.Constant;
import sysy.ir.ElementAddress;
import sysy.ir.Function;
import sysy.ir.FunctionTransform;
import sysy.ir.Instruction;
import sysy.ir.Op;
import sysy.ir.Phi;
import sysy.ir.Type;
import sysy.ir.Value;
import sysy.ir.analysis.CfgAnalyses;

/**
 * Code generation preparation: undoes the canonicalizations that benefit analysis but not instruction selection.
 * The constant offset of a single-use address is folded back into its index or base if that saves an instruction. A
 * comparison sinks to its only user, into which the selector folds it.
 */
public final class CodeGenPrepare implements FunctionTransform {
    private static final int MAX_USERS_SEARCHED = 32;

    @Override
    public void run(Function function) {
        new SimplifyCfg().run(function);
        CfgAnalyses cfg = CfgAnalyses.of(function);
        for (Instruction instruction : function.instructions()) {
            if (instruction instanceof ElementAddress outer
                    && outer.index() instanceof Constant offset
                    && outer.base() instanceof ElementAddress inner
                    && inner.useCount() == 1
                    && inner.block() == outer.block()
                    && inner.stride() == Type.WORD_BYTES
                    && inner.index().type() == Type.I32) {
                foldOffset(outer, inner, offset.value() * outer.stride(), cfg);
            }
        }
        for (Instruction instruction : function.instructions()) {
            if (instruction instanceof Compare && instruction.useCount() == 1) {
                Instruction user = instruction.users().getFirst();
                if (!(user instanceof Phi)
                        && cfg.loops().depth(user.block()) <= cfg.loops().depth(instruction.block())) {
                    instruction.moveBefore(user);
                }
            }
        }
    }

    private static void foldOffset(ElementAddress outer, ElementAddress inner, long bytes, CfgAnalyses cfg) {
        Builder builder = Builder.before(outer);
        Instruction sum = findAvailableSum(inner.index(), bytes / Type.WORD_BYTES, outer, cfg);
        Loop<BasicBlock> loop = cfg.loops().loopOf(outer.block());
        if (sum != null) {
            outer.replaceWith(builder.address(inner.base(), sum, Type.WORD_BYTES));
            inner.erase();
        } else if (loop != null
                && loop.children().isEmpty()
                && !(inner.base() instanceof Instruction base && loop.contains(base.block()))) {
            BasicBlock beforeLoop = requireNonNull(cfg.dominators().immediate(loop.header()));
            Value offsetBase = Builder.before(beforeLoop.terminator()).offset(inner.base(), bytes);
            outer.replaceWith(builder.address(offsetBase, inner.index(), Type.WORD_BYTES));
            inner.erase();
        }
    }

    /**
     * Returns an instruction that computes {@code index + constant} and dominates {@code position}, or null if none
     * is found.
     */
    private static @Nullable Instruction findAvailableSum(
            Value index, long constant, Instruction position, CfgAnalyses cfg) {
        for (Instruction user : index.useCount() > MAX_USERS_SEARCHED ? List.<Instruction>of() : index.users()) {
            if (user.is(Op.ADD) && user.operand(1).isConstant(constant) && precedes(user, position, cfg)) {
                return user;
            }
        }
        return null;
    }

    private static boolean precedes(Instruction first, Instruction second, CfgAnalyses cfg) {
        if (first.block() != second.block()) {
            return cfg.dominates(first.block(), second.block());
        }
        Instruction current = second;
        for (int i = 0; i < MAX_USERS_SEARCHED && current != null && current != first; i++) {
            current = current.previous();
        }
        return current == first;
    }
}
