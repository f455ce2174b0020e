package sysy.student.liveness;

import com.google.auto.service.AutoService;
import java.util.HashMap;
import sysy.mir.Block;
import sysy.mir.Cfg;
import sysy.mir.LiveSet;
import sysy.mir.Liveness;
import sysy.mir.RegSet;
import sysy.task.LivenessAnalysis;

/** The dataflow equations, solved by going over the blocks backwards until nothing changes. */
@AutoService(LivenessAnalysis.class)
public final class RoundRobinLiveness implements LivenessAnalysis {
    @Override
    public Liveness analyze(Cfg cfg) {
        Liveness result = new Liveness(new HashMap<>(), new HashMap<>());
        LiveSet live = new LiveSet(cfg.function());
        for (boolean changed = true; changed; ) {
            changed = false;
            for (int b = cfg.blocks().size() - 1; b >= 0; b--) {
                Block block = cfg.blocks().get(b);
                RegSet out = cfg.successors(block).stream().map(result::liveIn).reduce(RegSet.EMPTY, RegSet::union);
                live.reset(out);
                for (int i = block.instructions().size() - 1; i >= 0; i--) {
                    live.stepBack(block.instructions().get(i));
                }
                changed |= !live.toRegSet().equals(result.liveIn(block));
                result.in().put(block, live.toRegSet());
                result.out().put(block, out);
            }
        }
        return result;
    }
}
