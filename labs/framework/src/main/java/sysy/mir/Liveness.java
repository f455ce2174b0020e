package sysy.mir;

import java.util.Map;

/**
 * The result of liveness analysis: the live-in and live-out sets of each block, with virtual and physical
 * registers. A register is live at a point if some path from there uses it before defining it. A clobber by a call
 * is not a definition.
 */
public record Liveness(Map<Block, RegSet> in, Map<Block, RegSet> out) {
    public RegSet liveIn(Block block) {
        return in.getOrDefault(block, RegSet.EMPTY);
    }

    public RegSet liveOut(Block block) {
        return out.getOrDefault(block, RegSet.EMPTY);
    }
}
