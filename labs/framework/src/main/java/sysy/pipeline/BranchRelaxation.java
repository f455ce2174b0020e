package sysy.pipeline;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import sysy.aarch64.Label;
import sysy.aarch64.Opcode;
import sysy.mir.Block;
import sysy.mir.Instr;
import sysy.mir.Instrs;
import sysy.mir.MirFunction;
import sysy.mir.Pseudos;

/**
 * Branch relaxation: replaces each out-of-range conditional branch with the inverted branch around a jump, which
 * the assembler does not do. That can put other branches out of range, so it iterates to a fixed point. It
 * terminates because code only grows.
 */
public final class BranchRelaxation {
    private static final int INSTRUCTION_BYTES = 4;

    private BranchRelaxation() {}

    public static void run(MirFunction function) {
        // A pass after frame lowering may have used li or la again.
        function.blocks().forEach(block -> block.rewrite(Pseudos::expand));
        for (Set<Block> outOfRange = findOutOfRangeBranches(function);
                !outOfRange.isEmpty();
                outOfRange = findOutOfRangeBranches(function)) {
            List<Block> blocks = List.copyOf(function.blocks());
            List<Block> order = new ArrayList<>();
            for (int i = 0; i < blocks.size(); i++) {
                order.add(blocks.get(i));
                if (outOfRange.contains(blocks.get(i))) {
                    relaxBranch(function, blocks, i, order);
                }
            }
            function.blocks().clear();
            function.blocks().addAll(order);
        }
    }

    /** Turns {@code b.c far; rest} into {@code b.!c near; b far; near: rest}. */
    private static void relaxBranch(MirFunction function, List<Block> blocks, int index, List<Block> order) {
        List<Instr> terminators = blocks.get(index).terminators();
        Instr branch = terminators.getFirst();
        Block near = terminators.size() == 1 ? blocks.get(index + 1) : function.newBlock();
        if (terminators.size() > 1) {
            near.add(terminators.remove(1));
            near.setCold(blocks.get(index).isCold());
            order.add(near);
        }
        terminators.set(0, Instrs.inverted(branch, near.label()));
        terminators.add(Instr.of(Opcode.B, branch.target()));
    }

    private static Set<Block> findOutOfRangeBranches(MirFunction function) {
        Map<Label, Long> blockAddresses = new HashMap<>();
        Map<Block, Long> branchAddresses = new HashMap<>();
        long address = 0;
        for (Block block : function.blocks()) {
            // The most padding that the alignment can need, so that distances are never underestimated.
            address += Math.max(0, block.alignment() - INSTRUCTION_BYTES);
            blockAddresses.put(block.label(), address);
            branchAddresses.put(
                    block, address + (long) INSTRUCTION_BYTES * block.body().size());
            address += (long) INSTRUCTION_BYTES * block.instructions().size();
        }
        Set<Block> outOfRange = new HashSet<>();
        branchAddresses.forEach((block, from) -> block.conditionalBranch()
                .filter(branch -> Math.abs(blockAddresses.getOrDefault(branch.target(), from) - from)
                        >= branch.opcode().branchRange())
                .ifPresent(branch -> outOfRange.add(block)));
        return outOfRange;
    }
}
