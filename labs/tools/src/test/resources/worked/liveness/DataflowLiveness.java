package sysy.student.liveness;

import com.google.auto.service.AutoService;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import sysy.mir.Block;
import sysy.mir.Cfg;
import sysy.mir.Instr;
import sysy.mir.Liveness;
import sysy.mir.RegSet;
import sysy.task.LivenessAnalysis;

@AutoService(LivenessAnalysis.class)
public final class DataflowLiveness implements LivenessAnalysis {
    @Override
    public Liveness analyze(Cfg cfg) {
        Liveness result = new Liveness(new HashMap<>(), new HashMap<>());
        List<Block> order = new ArrayList<>(cfg.blocks());
        Collections.reverse(order);
        boolean changed;
        do {
            changed = false;
            for (Block block : order) {
                RegSet live = RegSet.EMPTY;
                for (Block successor : cfg.successors(block)) {
                    live = live.union(result.liveIn(successor));
                }
                result.out().put(block, live);
                for (int i = block.instructions().size() - 1; i >= 0; i--) {
                    Instr instr = block.instructions().get(i);
                    live = live.minus(RegSet.of(instr.defs())).union(RegSet.of(instr.uses()));
                }
                changed |= !live.equals(result.in().put(block, live));
            }
        } while (changed);
        return result;
    }
}
