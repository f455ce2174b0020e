package sysy.sim;

import java.util.List;
import java.util.Optional;

/** The execution profile of a run: counts by function, block, instruction and edge, in program order. */
public record ExecutionCounts(List<FunctionCounts> functions) {
    /**
     * The counts of one function.
     *
     * @param calls the entry count
     * @param stats the exclusive (self) totals: callee-saved register saves are included, callees are not
     */
    public record FunctionCounts(String name, long calls, Stats stats, List<BlockCounts> blocks) {
        public Optional<BlockCounts> block(String label) {
            return blocks.stream().filter(block -> block.label().equals(label)).findFirst();
        }
    }

    /**
     * The counts of one basic block.
     *
     * @param instructions the executions of each instruction, by position; they differ only after a conditional branch,
     *     or where the program was stopped
     * @param edges the outgoing CFG edges: the conditional branch first, then the jump or fall-through
     */
    public record BlockCounts(String label, long executions, List<Long> instructions, List<Edge> edges) {}

    /** The execution count of the CFG edge to the block labeled {@code target}. */
    public record Edge(String target, long count) {}

    public Optional<FunctionCounts> function(String name) {
        return functions.stream()
                .filter(function -> function.name().equals(name))
                .findFirst();
    }
}
