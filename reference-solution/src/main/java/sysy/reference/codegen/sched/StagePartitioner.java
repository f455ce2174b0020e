package sysy.reference.codegen.sched;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import sysy.aarch64.Effect;
import sysy.aarch64.PhysRegs;
import sysy.machine.MachineModel;
import sysy.machine.Unit;
import sysy.mir.Instr;
import sysy.task.Context;

/** Stage partitioning for {@link SoftwarePipeliner}: splits one loop body into a head stage and a tail stage. */
final class StagePartitioner {
    /** The candidate fractions of the critical path to put in the tail. */
    private static final List<Double> TAIL_FRACTIONS = List.of(0.25, 0.5, 0.75);

    /**
     * A partition into two stages. {@code kernel} is the tail scheduled together with the next iteration's head.
     */
    record Partition(List<Instr> head, List<Instr> tail, List<Instr> kernel, double cycles) {}

    private final Instr branch;
    private final PhysRegs liveOut;
    private final PhysRegs candidateRegs;
    private final Context context;
    private final MachineModel model;
    private final PostIncrementRewriter incrementRewriter;
    /** The dependence graph of the body followed by the branch. */
    private final DependenceGraph graph;

    StagePartitioner(List<Instr> body, Instr branch, PhysRegs liveOut, PhysRegs candidateRegs, Context context) {
        this.branch = branch;
        this.liveOut = liveOut;
        this.candidateRegs = candidateRegs;
        this.context = new Context(context.registers(), context.cpu(), context.analysis(), Optional.empty());
        model = MachineModel.of(context.cpu());
        incrementRewriter = new PostIncrementRewriter(body, branch);
        graph = new DependenceGraph(
                concatenate(incrementRewriter.getNormalizedBody(), List.of(branch)), model, CopyHints.NONE);
        graph.computeHeights(instr -> 0);
    }

    double estimateCycles(List<Instr> body) {
        return new RegionBoundaryModel(body, branch, model).estimateCycles(body);
    }

    /** Returns the fastest partition that takes at most {@code maxCycles} cycles per iteration, or null. */
    @Nullable
    Partition findBestPartition(double maxCycles) {
        if (!model.isInOrder() || computeResourceMii() > maxCycles) {
            return null;
        }
        Partition best = null;
        int criticalPathLength =
                graph.findCriticalPath().stream().mapToInt(Dependence::latency).sum();
        for (double fraction : TAIL_FRACTIONS) {
            Partition partition = partitionAtHeight(fraction * criticalPathLength);
            if (partition != null
                    && partition.cycles() <= maxCycles
                    && (best == null || partition.cycles() < best.cycles())) {
                best = partition;
            }
        }
        return best;
    }

    /**
     * Returns the resource-constrained minimum initiation interval (ResMII), from the issue width and the busiest
     * functional unit.
     */
    private double computeResourceMii() {
        double bound = (double) graph.getNodes().size() / model.issueWidth();
        for (Map.Entry<Unit, Integer> usage : graph.computeResourceUsage().entrySet()) {
            bound = Math.max(bound, (double) usage.getValue() / model.count(usage.getKey()));
        }
        return Math.ceil(bound);
    }

    private @Nullable Partition partitionAtHeight(double height) {
        List<DependenceNode> nodes = graph.getNodes();
        BitSet inHead = findHeadStage(height);
        List<Instr> head = new ArrayList<>();
        List<Instr> tail = new ArrayList<>();
        for (DependenceNode node : nodes.subList(0, nodes.size() - 1)) {
            (inHead.get(node.index) ? head : tail).add(node.instr);
        }
        List<Instr> body =
                head.isEmpty() || tail.isEmpty() ? null : incrementRewriter.restoreIncrements(concatenate(head, tail));
        return body == null
                ? null
                : scheduleKernel(body.subList(0, head.size()), body.subList(head.size(), body.size()));
    }

    /**
     * Returns the head stage: the nodes of at least {@code height}, the branch, and their transitive dependences.
     * Flags are not live across blocks, so their uses stay with their def.
     */
    private BitSet findHeadStage(double height) {
        BitSet head = new BitSet();
        Deque<DependenceNode> worklist = new ArrayDeque<>();
        for (DependenceNode node : graph.getNodes()) {
            if (node.height >= height || node.instr.equals(branch)) {
                worklist.push(node);
            }
        }
        while (!worklist.isEmpty()) {
            DependenceNode node = worklist.pop();
            if (!head.get(node.index)) {
                head.set(node.index);
                node.predecessors.forEach(edge -> worklist.push(edge.from()));
                for (Dependence edge : node.successors) {
                    if (node.instr.has(Effect.SETS_FLAGS)
                            && edge.kind() == Dependence.Kind.DATA
                            && edge.to().instr.has(Effect.READS_FLAGS)) {
                        worklist.push(edge.to());
                    }
                }
            }
        }
        return head;
    }

    private @Nullable Partition scheduleKernel(List<Instr> head, List<Instr> tail) {
        List<Instr> kernelBody = concatenate(tail, head);
        new BlockRenamer(
                        kernelBody,
                        BlockRenamer.computeLiveIn(concatenate(List.of(branch), tail), liveOut),
                        candidateRegs,
                        context)
                .run();
        PostIncrementRewriter kernelRewriter = new PostIncrementRewriter(kernelBody, branch);
        RegionBoundaryModel boundaryModel = new RegionBoundaryModel(kernelRewriter.getNormalizedBody(), branch, model);
        DependenceGraph overlapped = new DependenceGraph(kernelRewriter.getNormalizedBody(), model, CopyHints.NONE);
        overlapped.computeHeights(boundaryModel::computeExitLatency);
        ListScheduler scheduler = new ListScheduler(
                overlapped, SchedulingStrategy.CRITICAL_PATH, model, boundaryModel.newIssueTracker(), List.of());
        List<Instr> kernel = kernelRewriter.restoreIncrements(
                DependenceNode.toInstructions(scheduler.run(new ScheduleLog(context))));
        return kernel == null ? null : new Partition(head, tail, kernel, estimateCycles(kernel));
    }

    private static List<Instr> concatenate(List<Instr> first, List<Instr> second) {
        List<Instr> result = new ArrayList<>(first);
        result.addAll(second);
        return result;
    }
}
