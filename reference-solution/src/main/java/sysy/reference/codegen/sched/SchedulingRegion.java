package sysy.reference.codegen.sched;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import sysy.aarch64.PhysReg;
import sysy.aarch64.Reg;
import sysy.mir.Block;
import sysy.mir.Instr;
import sysy.mir.Stage;

/**
 * A scheduling region: the instructions of a block from index {@code start} (inclusive) to {@code end} (exclusive).
 */
record SchedulingRegion(int start, int end) {
    /**
     * Scheduling is quadratic in the region size, so longer sequences are split to keep the time per block linear.
     */
    private static final int MAX_REGION_SIZE = 128;

    /**
     * Returns the regions of {@code block}: the sequences of two or more instructions between scheduling barriers.
     */
    static List<SchedulingRegion> of(Block block, Stage stage) {
        List<Instr> body = block.body();
        List<SchedulingRegion> regions = new ArrayList<>();
        int start = 0;
        for (int end = 0; end <= body.size(); end++) {
            if (end == body.size() || isBarrier(body.get(end), stage)) {
                int regionCount = end - start < 2 ? 0 : (end - start + MAX_REGION_SIZE - 1) / MAX_REGION_SIZE;
                for (int remaining = regionCount; remaining > 0; remaining--) {
                    int length = (end - start) / remaining;
                    regions.add(new SchedulingRegion(start, start + length));
                    start += length;
                }
                start = end + 1;
            }
        }
        return regions;
    }

    /** Returns whether the body of {@code block} is a single region. */
    static boolean isSingleRegion(Block block, Stage stage) {
        return of(block, stage)
                .equals(List.of(new SchedulingRegion(0, block.body().size())));
    }

    /** Returns the region's instructions as a mutable view of {@code block}. */
    List<Instr> getInstructions(Block block) {
        return block.instructions().subList(start, end);
    }

    void applySchedule(Block block, List<DependenceNode> order) {
        Collections.copy(getInstructions(block), DependenceNode.toInstructions(order));
    }

    /**
     * Returns whether {@code instr} is a scheduling barrier: a call or, before allocation, a use or def of a
     * physical register. Those pass arguments and results, and their live ranges must stay short.
     */
    private static boolean isBarrier(Instr instr, Stage stage) {
        return instr.isCall()
                || (stage == Stage.SELECTED && (containsPhysReg(instr.uses()) || containsPhysReg(instr.defs())));
    }

    private static boolean containsPhysReg(List<Reg> regs) {
        for (Reg reg : regs) {
            if (reg instanceof PhysReg) {
                return true;
            }
        }
        return false;
    }
}
