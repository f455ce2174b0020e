package sysy.reference.opt.scalar;

import static java.util.Objects.requireNonNull;

import org.jspecify.annotations.Nullable;
import sysy.graph.Loop;
import sysy.ir.BasicBlock;
import sysy.ir.Builder;
import sysy.ir.Constant;
import sysy.ir.ElementAddress;
import sysy.ir.Function;
import sysy.ir.FunctionTransform;
import sysy.ir.Instruction;
import sysy.ir.Phi;
import sysy.ir.Type;
import sysy.ir.Value;
import sysy.ir.analysis.CfgAnalyses;
import sysy.opt.DeadCodeElimination;

/**
 * Address sinking: rematerializes {@code &a[i]} at a load or store outside the loop that computes it. The access
 * folds the copy into its addressing mode, whereas a shared address costs the loop one addition per iteration.
 */
public final class AddressSinking implements FunctionTransform {
    @Override
    public void run(Function function) {
        CfgAnalyses cfg = CfgAnalyses.of(function);
        for (BasicBlock block : cfg.graph().reversePostorder()) {
            block.phis().forEach(phi -> convertToIndexPhi(phi, cfg));
        }
        for (Instruction instruction : function.instructions()) {
            if (instruction.isAccess()
                    && instruction.pointer() instanceof ElementAddress address
                    && isIndexable(address)) {
                Loop<BasicBlock> loop = cfg.loops().loopOf(address.block());
                if (loop != null
                        && !loop.contains(instruction.block())
                        && cfg.loops().depth(instruction.block()) <= loop.depth()) {
                    instruction.setPointer(Builder.before(instruction).copy(address, address.operands()));
                }
            }
        }
        DeadCodeElimination.removeDeadCode(function);
    }

    private static boolean isIndexable(ElementAddress address) {
        return address.stride() == Type.WORD_BYTES && address.index().type() == Type.I32;
    }

    /**
     * Rewrites {@code phi(&a[i], &a[j])} to {@code &a[phi(i, j)]} if all users of {@code phi} are memory
     * accesses.
     */
    private static void convertToIndexPhi(Phi phi, CfgAnalyses cfg) {
        Value base = phi.operand(0) instanceof ElementAddress first ? first.base() : phi.operand(0);
        if (phi.type() != Type.PTR
                || !phi.users().stream().allMatch(Instruction::isAccess)
                || (base instanceof Instruction definition
                        && (definition.block() == phi.block() || !cfg.dominates(definition.block(), phi.block())))
                || !phi.operands().stream().allMatch(operand -> findIndex(base, operand) != null)) {
            return;
        }
        Phi index = phi.block().addPhi(Type.I32);
        for (int i = 0; i < phi.operandCount(); i++) {
            index.add(phi.source(i), requireNonNull(findIndex(base, phi.operand(i))));
        }
        phi.replaceWith(Builder.before(phi.block().firstAfterPhis()).address(base, index, Type.WORD_BYTES));
    }

    /** Returns {@code i} if {@code pointer} is {@code &base[i]} with a word stride, otherwise null. */
    private static @Nullable Value findIndex(Value base, Value pointer) {
        if (pointer.equals(base)) {
            return Constant.ofInt(0);
        }
        return pointer instanceof ElementAddress address
                        && isIndexable(address)
                        && address.base().equals(base)
                ? address.index()
                : null;
    }
}
