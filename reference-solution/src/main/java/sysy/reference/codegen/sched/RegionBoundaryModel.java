package sysy.reference.codegen.sched;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import sysy.aarch64.Effect;
import sysy.aarch64.Opcode;
import sysy.aarch64.Reg;
import sysy.graph.Loop;
import sysy.machine.IssueTracker;
import sysy.machine.MachineModel;
import sysy.mir.Block;
import sysy.mir.Cfg;
import sysy.mir.Instr;

/**
 * The cost model of a region, including the instructions that currently execute just before and after it. Many
 * blocks are shorter than a load's latency, so a scheduler that ignored the boundaries would only move stalls into
 * the next block.
 */
final class RegionBoundaryModel {
    /**
     * The number of instructions before and after the region that are modeled as able to stall, or be stalled by,
     * it.
     */
    private static final int WINDOW_SIZE = 8;

    /** Instructions that follow the region, of which the first {@code beforeJump} come before a taken branch. */
    private record Path(List<Instr> code, int beforeJump, double probability) {}

    private final MachineModel model;
    private final IssueTracker.State entry;
    private final List<Path> paths = new ArrayList<>();

    /** The back-edge branch if the region is a whole loop body, otherwise null. */
    private final @Nullable List<Instr> loopEnd;

    RegionBoundaryModel(Cfg cfg, Block block, SchedulingRegion region, MachineModel model) {
        this.model = model;
        Block previous = findLikeliestPredecessor(cfg, block);
        List<Instr> code = getExecutedInstructions(block);
        IssueTracker tracker = new IssueTracker(model);
        if (previous != null && region.start() < WINDOW_SIZE) {
            getTrailingWindow(getExecutedInstructions(previous)).forEach(tracker::issue);
            if (isBackEdge(cfg, previous, block)) {
                tracker.endCycle();
            }
        }
        getTrailingWindow(code.subList(0, region.start())).forEach(tracker::issue);
        entry = tracker.state();

        List<Instr> rest = getLeadingWindow(code.subList(region.end(), code.size()));
        boolean isWholeBody =
                region.start() == 0 && region.end() == block.body().size();
        loopEnd = isWholeBody && block.equals(previous) ? List.copyOf(rest) : null;
        for (Block next : rest.size() < WINDOW_SIZE ? cfg.successors(block) : List.<Block>of()) {
            List<Instr> pathCode = new ArrayList<>(rest);
            pathCode.addAll(getLeadingWindow(getExecutedInstructions(next)));
            paths.add(
                    new Path(pathCode, isBackEdge(cfg, block, next) ? rest.size() : -1, cfg.probability(block, next)));
        }
        if (paths.isEmpty()) {
            paths.add(new Path(List.copyOf(rest), -1, 1));
        }
    }

    /** Models a single-block loop, whose {@code body} is its own predecessor and successor. */
    RegionBoundaryModel(List<Instr> body, Instr branch, MachineModel model) {
        this.model = model;
        IssueTracker tracker = new IssueTracker(model);
        getTrailingWindow(body).forEach(tracker::issue);
        tracker.issue(branch);
        tracker.endCycle();
        entry = tracker.state();
        loopEnd = List.of(branch);
        List<Instr> next = new ArrayList<>(loopEnd);
        next.addAll(getLeadingWindow(body));
        paths.add(new Path(next, 1, 1));
    }

    /** Returns a new tracker in the pipeline state at the entry of the region. */
    IssueTracker newIssueTracker() {
        return new IssueTracker(model, entry);
    }

    /** Returns the cycles that the following code would stall if {@code producer} were last in the region. */
    int computeExitLatency(Instr producer) {
        int stallCycles = 0;
        for (Path path : paths) {
            for (int i = 0; i < path.code().size(); i++) {
                stallCycles = Math.max(
                        stallCycles, computeLatency(producer, path.code().get(i)) - i / model.issueWidth());
            }
        }
        return stallCycles;
    }

    private int computeLatency(Instr producer, Instr consumer) {
        int latency =
                producer.has(Effect.SETS_FLAGS) && consumer.has(Effect.READS_FLAGS) ? model.flagsLatency(producer) : 0;
        for (Reg reg : producer.defs()) {
            if (consumer.uses().contains(reg)) {
                latency = Math.max(latency, model.latency(producer, consumer, reg));
            }
        }
        return latency;
    }

    /**
     * Returns the expected cycles of {@code region} and the code that follows it, or of one iteration for a loop.
     */
    double estimateCycles(List<Instr> region) {
        if (loopEnd != null) {
            return estimateCyclesPerIteration(region, loopEnd);
        }
        double expected = 0;
        for (Path path : paths) {
            IssueTracker tracker = newIssueTracker();
            region.forEach(tracker::issue);
            for (int i = 0; i < path.code().size(); i++) {
                if (i == path.beforeJump()) {
                    tracker.endCycle();
                }
                tracker.issue(path.code().get(i));
            }
            // A final cycle with a free issue slot counts as half a cycle.
            expected += path.probability() * (tracker.cycle() + tracker.earliest(Instr.of(Opcode.NOP))) / 2;
        }
        return expected;
    }

    /** Returns the cycles of the second iteration. The first only warms up the pipeline state. */
    private double estimateCyclesPerIteration(List<Instr> body, List<Instr> end) {
        IssueTracker tracker = new IssueTracker(model);
        long start = 0;
        for (int iteration = 0; iteration < 2; iteration++) {
            start = tracker.cycle();
            body.forEach(tracker::issue);
            end.forEach(tracker::issue);
            tracker.endCycle();
        }
        return tracker.cycle() - start;
    }

    private static @Nullable Block findLikeliestPredecessor(Cfg cfg, Block block) {
        Block likeliest = null;
        for (Block predecessor : cfg.predecessors(block)) {
            if (likeliest == null || cfg.frequency(predecessor, block) > cfg.frequency(likeliest, block)) {
                likeliest = predecessor;
            }
        }
        return likeliest;
    }

    /**
     * Returns whether the edge is a back edge, which is modeled as a taken branch. Block placement will make most
     * edges fall through, but every loop has a taken branch.
     */
    private static boolean isBackEdge(Cfg cfg, Block from, Block to) {
        Loop<Block> loop = cfg.loops().loopOf(to);
        return loop != null && loop.header().equals(to) && loop.contains(from);
    }

    /**
     * Returns the instructions of {@code block} without its final jump, which block placement is likely to remove.
     */
    private static List<Instr> getExecutedInstructions(Block block) {
        List<Instr> instructions = block.instructions();
        return block.fallsThrough() || block.isExit() ? instructions : instructions.subList(0, instructions.size() - 1);
    }

    private static List<Instr> getLeadingWindow(List<Instr> code) {
        return code.subList(0, Math.min(WINDOW_SIZE, code.size()));
    }

    private static List<Instr> getTrailingWindow(List<Instr> code) {
        return code.subList(Math.max(0, code.size() - WINDOW_SIZE), code.size());
    }
}
