package sysy.student.allocate;

import sysy.aarch64.Reg;
import sysy.mir.Block;
import sysy.mir.Instr;
import sysy.mir.LiveSet;
import sysy.mir.Liveness;
import sysy.mir.MirFunction;

final class Interference {
    private Interference() {}

    static InterferenceGraph build(MirFunction function, Liveness liveness) {
        InterferenceGraph graph = new InterferenceGraph();
        LiveSet live = new LiveSet(function);
        for (Block block : function.blocks()) {
            live.reset(liveness.liveOut(block));
            for (int i = block.instructions().size() - 1; i >= 0; i--) {
                Instr instr = block.instructions().get(i);
                instr.defs().forEach(live::add);
                if (instr.isCopy()) {
                    live.remove(instr.reg(1).reg());
                }
                for (Reg other : live) {
                    instr.defs().forEach(reg -> graph.addEdge(reg, other));
                    instr.clobbers().forEach(reg -> graph.addEdge(reg, other));
                }
                live.stepBack(instr);
            }
        }
        return graph;
    }
}
