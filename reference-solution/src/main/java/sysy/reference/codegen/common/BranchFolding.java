package sysy.reference.codegen.common;

import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import sysy.aarch64.Effect;
import sysy.aarch64.Label;
import sysy.mir.Block;
import sysy.mir.Branches;
import sysy.mir.Instr;
import sysy.mir.Instrs;
import sysy.mir.MirFunction;

/** Branch folding: jump threading and the removal of jumps to the layout successor, for any block order. */
public final class BranchFolding {
    private BranchFolding() {}

    /**
     * Retargets branches past blocks that contain only a jump, and removes unreachable blocks. Makes all jumps
     * explicit.
     */
    public static void threadJumps(MirFunction function) {
        Branches.makeJumpsExplicit(function);
        Map<Label, Label> finalTargets = new HashMap<>();
        for (Block block : function.blocks()) {
            List<Instr> terminators = block.terminators();
            terminators.replaceAll(instr -> instr.has(Effect.EXITS)
                    ? instr
                    : instr.withTarget(findFinalTarget(function, instr.target(), finalTargets)));
            if (terminators.size() == 2
                    && terminators.get(0).target().equals(terminators.get(1).target())) {
                terminators.removeFirst();
            }
        }
        Branches.removeUnreachable(function);
    }

    private static Label findFinalTarget(MirFunction function, Label start, Map<Label, Label> finalTargets) {
        Set<Label> visited = new HashSet<>();
        Label label = start;
        while (function.block(label).instructions().getFirst().has(Effect.JUMPS) && visited.add(label)) {
            label = finalTargets.getOrDefault(
                    label, function.block(label).instructions().getFirst().target());
        }
        for (Label intermediate : visited) {
            finalTargets.put(intermediate, label);
        }
        return label;
    }

    /**
     * Removes each jump to the next block. If the conditional branch before a jump targets the next block, inverts
     * it and removes the jump.
     */
    public static void removeFallThroughJumps(MirFunction function) {
        List<Block> blocks = function.blocks();
        for (int i = 0; i + 1 < blocks.size(); i++) {
            Label next = blocks.get(i + 1).label();
            List<Instr> terminators = blocks.get(i).terminators();
            if (terminators.isEmpty()
                    || !terminators.getLast().has(Effect.JUMPS)
                    || blocks.get(i).isCold() != blocks.get(i + 1).isCold()) {
                continue;
            }
            Instr jump = terminators.getLast();
            if (jump.target().equals(next)) {
                terminators.removeLast();
            } else if (terminators.getFirst().target().equals(next)) {
                terminators.set(0, Instrs.inverted(terminators.getFirst(), jump.target()));
                terminators.remove(1);
            }
        }
    }
}
