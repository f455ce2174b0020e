package sysy.sim;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;
import sysy.mir.Block;
import sysy.mir.MirFunction;
import sysy.sim.ExecutionCounts.BlockCounts;
import sysy.sim.ExecutionCounts.Edge;
import sysy.sim.ExecutionCounts.FunctionCounts;
import sysy.sim.interpreter.MachineState;
import sysy.sim.interpreter.RuntimeLibrary;
import sysy.sim.interpreter.Trap;
import sysy.sim.timing.CycleCounter;
import sysy.sim.uop.InstrLocation;
import sysy.sim.uop.MicroOpcode;
import sysy.sim.uop.TranslationBlock;

/**
 * Derives the statistics and execution counts of a run from its edge profile: the exit counts of the
 * translation blocks, which are all that the engine records.
 */
final class CounterAggregator {
    private final MachineState machine;
    private final long[] exitCounts;
    private final TranslationBlock[] translationBlocks;
    private final @Nullable CycleCounter cycleCounter;

    /** The index of the translation block that trapped, or {@code TranslationBlock.NONE}. */
    private final int trapBlockIndex;

    /** The number of instructions of that block that completed before the trap. */
    private final int retiredInTrapBlock;

    private final StatsAccumulator total = new StatsAccumulator();
    private final List<FunctionCounts> functions = new ArrayList<>();

    /** The index of the next translation block to aggregate. They are ordered by function, then by MIR block. */
    private int nextBlockIndex;

    /** Aggregates {@code exitCounts}, the count of each block exit, either exact or estimated from samples. */
    CounterAggregator(MachineState machine, long[] exitCounts, @Nullable Trap trap) {
        this.machine = machine;
        this.exitCounts = exitCounts;
        this.translationBlocks = machine.code.segments();
        this.cycleCounter = machine.timer;
        this.trapBlockIndex = trap == null || trap.reason() == Trap.Reason.UNDEFINED_EXIT_CODE
                ? TranslationBlock.NONE
                : machine.code.segmentOf()[trap.pc()];
        this.retiredInTrapBlock = trap == null
                        || trapBlockIndex == TranslationBlock.NONE
                        || trap.reason() == Trap.Reason.OUT_OF_FUEL
                ? 0
                : translationBlocks[trapBlockIndex].sites().indexOf(machine.code.sites()[trap.pc()]);
        for (MirFunction function : machine.code.image().functions()) {
            functions.add(aggregateFunction(function));
        }
    }

    Stats getStats() {
        return getStats(total);
    }

    ExecutionCounts getCounts() {
        return new ExecutionCounts(List.copyOf(functions));
    }

    private Stats getStats(StatsAccumulator functionStats) {
        return functionStats.toStats(cycleCounter != null, !machine.code.image().isAssembly());
    }

    private FunctionCounts aggregateFunction(MirFunction function) {
        StatsAccumulator functionStats = new StatsAccumulator();
        TranslationBlock entry = translationBlocks[nextBlockIndex++];
        aggregateBlock(entry, functionStats, new Long[0]);
        List<BlockCounts> blocks = new ArrayList<>();
        for (Block block : function.blocks()) {
            Long[] instructions = new Long[block.instructions().size()];
            Arrays.fill(instructions, 0L);
            List<Edge> edges = new ArrayList<>();
            long executions = getEntryCount(translationBlocks[nextBlockIndex]);
            while (nextBlockIndex < translationBlocks.length
                    && translationBlocks[nextBlockIndex].first().block().equals(block)) {
                aggregateBlock(translationBlocks[nextBlockIndex], functionStats, instructions);
                addEdges(translationBlocks[nextBlockIndex++], edges);
            }
            blocks.add(new BlockCounts(block.label().name(), executions, List.of(instructions), List.copyOf(edges)));
        }
        return new FunctionCounts(function.name(), getEntryCount(entry), getStats(functionStats), List.copyOf(blocks));
    }

    private void aggregateBlock(
            TranslationBlock translationBlock, StatsAccumulator functionStats, Long[] instructions) {
        if (getEntryCount(translationBlock) == 0) {
            return;
        }
        long exitCount = getExitCount(translationBlock, false) + getExitCount(translationBlock, true);
        boolean jumps = machine.code.getTerminator(translationBlock).op() == MicroOpcode.JUMP
                && translationBlock.target() != TranslationBlock.NONE;
        for (StatsAccumulator accumulator : List.of(functionStats, total)) {
            accumulator.add(
                    cycleCounter == null ? 0 : cycleCounter.getCycles(translationBlock),
                    jumps ? exitCount : getExitCount(translationBlock, true));
            for (int i = 0; i < translationBlock.sites().size(); i++) {
                InstrLocation site = translationBlock.sites().get(i);
                long executionCount =
                        exitCount + (translationBlock.index() == trapBlockIndex && i < retiredInTrapBlock ? 1 : 0);
                accumulator.add(site.instr(), executionCount);
                if (!site.isImplied()) {
                    instructions[site.position()] = executionCount;
                }
            }
            for (int pc = translationBlock.start(); pc < translationBlock.end(); pc++) {
                RuntimeLibrary.Charge charge = machine.code.uops()[pc].op() == MicroOpcode.LIBRARY
                        ? machine.library.charges().get(pc)
                        : null;
                if (charge != null) {
                    accumulator.add(charge);
                }
            }
        }
    }

    private void addEdges(TranslationBlock translationBlock, List<Edge> edges) {
        if (machine.code.getTerminator(translationBlock).op().branches()) {
            edges.add(new Edge(getLabelName(translationBlock.target()), getExitCount(translationBlock, true)));
        }
        if (translationBlock.next() != TranslationBlock.NONE
                && translationBlocks[translationBlock.next()].first().position() == 0) {
            edges.add(new Edge(getLabelName(translationBlock.next()), getExitCount(translationBlock, false)));
        }
    }

    private String getLabelName(int blockIndex) {
        return translationBlocks[blockIndex].first().block().label().name();
    }

    private long getEntryCount(TranslationBlock block) {
        return getExitCount(block, false) + getExitCount(block, true) + (block.index() == trapBlockIndex ? 1 : 0);
    }

    private long getExitCount(TranslationBlock block, boolean isTaken) {
        return exitCounts[block.getExitIndex(isTaken)];
    }
}
