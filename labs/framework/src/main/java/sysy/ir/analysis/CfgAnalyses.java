package sysy.ir.analysis;

import sysy.graph.Dominators;
import sysy.graph.FlowGraph;
import sysy.graph.Frequencies;
import sysy.graph.Loops;
import sysy.ir.BasicBlock;
import sysy.ir.Function;

/** A function's control-flow graph (CFG), dominator tree and loop forest. Changing an edge invalidates them. */
public record CfgAnalyses(FlowGraph<BasicBlock> graph, Dominators<BasicBlock> dominators, Loops<BasicBlock> loops) {
    public static CfgAnalyses of(Function function) {
        FlowGraph<BasicBlock> graph = function.flowGraph();
        Dominators<BasicBlock> dominators = Dominators.of(graph);
        return new CfgAnalyses(graph, dominators, Loops.of(graph, dominators));
    }

    public boolean dominates(BasicBlock dominator, BasicBlock block) {
        return dominators.dominates(dominator, block);
    }

    /** Returns the block frequencies per function invocation, computed from the branch probabilities. */
    public Frequencies<BasicBlock> computeFrequencies() {
        return Frequencies.of(graph, loops, (from, to) -> from.terminator().probabilityOf(to));
    }
}
