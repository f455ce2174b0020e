package sysy.ir.transform;

import java.util.ArrayList;
import java.util.List;
import sysy.ir.BasicBlock;
import sysy.ir.Instruction;
import sysy.ir.Phi;

/** Tail duplication: clones a block for one of its predecessors. Loop rotation and jump threading both use it. */
public final class TailDuplication {
    private TailDuplication() {}

    /**
     * Clones {@code block} for {@code predecessor} and returns the clone. {@code block} must have other
     * predecessors, and must not be its own successor.
     */
    public static BasicBlock duplicateBlock(BasicBlock block, BasicBlock predecessor) {
        Cloner cloner = new Cloner();
        List<Instruction> originals = block.instructions();
        List<Phi> placeholders = new ArrayList<>();
        List<Phi> phis = block.phis();
        // Placeholder phis in the clone hold the incoming values, which this block may define in an earlier
        // iteration.
        cloner.copyRegion(List.of(block), block.function());
        BasicBlock copy = cloner.get(block);
        predecessor.terminator().replaceTarget(block, copy);
        for (Phi phi : phis) {
            Phi placeholder = copy.addPhi(phi.type());
            placeholder.add(predecessor, phi.remove(predecessor));
            ((Phi) cloner.get(phi)).replaceWith(placeholder);
            cloner.substitute(phi, placeholder);
            placeholders.add(placeholder);
        }
        for (Instruction original : originals) {
            if (!original.isUnused()) {
                SsaUpdater.rewriteUses(original, copy, cloner.get(original));
            }
        }
        for (Phi placeholder : placeholders) {
            placeholder.replaceWith(placeholder.operand(0));
        }
        return copy;
    }
}
