package sysy.explorer;

import java.util.Map;
import java.util.Optional;
import sysy.mir.Block;
import sysy.sim.ExecutionCounts;

/** Execution counts of one function's blocks, instructions and edges. A block without data has count 0. */
record BlockCounts(Map<String, ExecutionCounts.BlockCounts> blocks) {
    long countExecutions(Block block) {
        return findCounts(block).map(ExecutionCounts.BlockCounts::executions).orElse(0L);
    }

    long countExecutions(Block block, int index) {
        return findCounts(block).map(counts -> counts.instructions().get(index)).orElse(0L);
    }

    long countEdgeExecutions(Block from, Block to) {
        return findCounts(from).stream()
                .flatMap(counts -> counts.edges().stream())
                .filter(edge -> edge.target().equals(to.toString()))
                .mapToLong(ExecutionCounts.Edge::count)
                .sum();
    }

    private Optional<ExecutionCounts.BlockCounts> findCounts(Block block) {
        return Optional.ofNullable(blocks.get(block.toString()));
    }
}
