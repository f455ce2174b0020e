package sysy.reference.opt.scalar;

import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import sysy.graph.Frequencies;
import sysy.graph.Loop;
import sysy.ir.BasicBlock;
import sysy.ir.ElementAddress;
import sysy.ir.Function;
import sysy.ir.Instruction;
import sysy.ir.Op;
import sysy.ir.Phi;
import sysy.ir.Type;
import sysy.ir.Value;
import sysy.ir.analysis.AliasAnalysis;
import sysy.ir.analysis.CfgAnalyses;
import sysy.ir.analysis.LoadSafety;
import sysy.ir.analysis.MemoryLocation;
import sysy.ir.analysis.RangeAnalysis;
import sysy.ir.analysis.ValueRange;
import sysy.opt.MemoryTransform;

/**
 * Speculative hoisting: moves long-latency instructions of a likely successor above the branch, into the cycles in
 * which the branch stalls on its condition. This is the upward code motion of trace scheduling (Fisher, 1981),
 * limited to one branch. The speculated instructions are wasted on the other path, so the budget grows with the
 * odds of the edge.
 */
public final class TraceHoisting implements MemoryTransform {
    /**
     * The speculation budget, in instructions, per unit of the odds {@code p / (1 - p)} of an edge with probability
     * p.
     */
    private static final int BUDGET_PER_UNIT_ODDS = 3;

    /** The maximum speculation budget. A branch does not stall long enough to hide more instructions. */
    private static final int MAX_SPECULATION_BUDGET = 8;

    private static final int DIVISION_COST = 4;

    /** The maximum number of instructions scanned at the start of a block. */
    private static final int MAX_SCAN_DISTANCE = 40;

    /**
     * The minimum ratio of edge frequency to block frequency. The other edges get compensation code and gain
     * nothing.
     */
    private static final double MIN_EDGE_FREQUENCY_RATIO = 0.7;

    @Override
    public void run(Function function, AliasAnalysis aliasAnalysis) {
        CfgAnalyses cfg = CfgAnalyses.of(function);
        Frequencies<BasicBlock> frequencies = cfg.computeFrequencies();
        RangeAnalysis ranges = RangeAnalysis.of(cfg, value -> ValueRange.FULL);
        LoadSafety loadSafety = LoadSafety.of(cfg);
        // Code motion invalidates the analyses, so collect all candidates before applying any.
        List<HoistCandidate> candidates = new ArrayList<>();
        for (BasicBlock block : cfg.graph().reversePostorder()) {
            if (block.predecessors().isEmpty()) {
                continue;
            }
            BasicBlock from = Collections.max(
                    block.predecessors(),
                    Comparator.comparingDouble(predecessor -> frequencies.edge(predecessor, block)));
            Loop<BasicBlock> loop = cfg.loops().loopOf(block);
            if (from.terminator().probability().isPresent()
                    && loop == cfg.loops().loopOf(from)
                    && (loop == null || loop.header() != block)
                    && frequencies.edge(from, block) >= MIN_EDGE_FREQUENCY_RATIO * frequencies.block(block)) {
                candidates.add(new HoistCandidate(
                        from,
                        block,
                        selectInstructions(
                                from,
                                block,
                                new LoadSpeculationSafety(from, block, cfg, ranges, loadSafety, aliasAnalysis),
                                aliasAnalysis)));
            }
        }
        candidates.forEach(HoistCandidate::applyHoist);
    }

    private static List<Instruction> selectInstructions(
            BasicBlock from, BasicBlock block, LoadSpeculationSafety speculationSafety, AliasAnalysis aliasAnalysis) {
        double probability = from.terminator().probabilityOf(block);
        int budget = (int) Math.min(MAX_SPECULATION_BUDGET, BUDGET_PER_UNIT_ODDS * probability / (1 - probability));
        List<Instruction> instructions = collectBlockPrefix(block);
        Set<Value> criticalValues = findCriticalValues(instructions);
        List<Instruction> selected = new ArrayList<>();
        List<Instruction> stores = new ArrayList<>();
        for (Instruction instruction : instructions) {
            if (instruction.is(Op.STORE)) {
                stores.add(instruction);
            } else if (criticalValues.contains(instruction)
                    && getSpeculationCost(instruction) <= budget
                    && areOperandsAvailable(instruction, selected)) {
                boolean mayMove = instruction.is(Op.LOAD)
                        ? stores.stream()
                                        .noneMatch(
                                                store -> aliasAnalysis.mayWrite(store, MemoryLocation.of(instruction)))
                                && speculationSafety.isSafeToSpeculate(instruction)
                        : instruction.isSpeculatable() && instruction.type() != Type.I1;
                if (mayMove) {
                    selected.add(instruction);
                    budget -= getSpeculationCost(instruction);
                }
            }
        }
        // An address folds into an addressing mode only in the block of its access, so never hoist it alone.
        for (int i = selected.size() - 1; i >= 0; i--) {
            if (selected.get(i) instanceof ElementAddress address && Collections.disjoint(address.users(), selected)) {
                selected.remove(i);
            }
        }
        return selected;
    }

    /** Returns the instructions of {@code block} between the phis and the first call, at most {@link #MAX_SCAN_DISTANCE}. */
    private static List<Instruction> collectBlockPrefix(BasicBlock block) {
        List<Instruction> prefix = new ArrayList<>();
        for (Instruction instruction = block.firstAfterPhis();
                instruction != null && !instruction.is(Op.CALL) && prefix.size() < MAX_SCAN_DISTANCE;
                instruction = instruction.next()) {
            prefix.add(instruction);
        }
        return prefix;
    }

    /** Returns the loads, multiplications, divisions and branch in {@code instructions}, with their transitive operands. */
    private static Set<Value> findCriticalValues(List<Instruction> instructions) {
        Set<Value> criticalValues = new HashSet<>();
        for (int i = instructions.size() - 1; i >= 0; i--) {
            Instruction instruction = instructions.get(i);
            if (criticalValues.contains(instruction)
                    || instruction.is(Op.BRANCH)
                    || instruction.is(Op.LOAD)
                    || instruction.is(Op.MUL)
                    || instruction.op().isDivision()) {
                criticalValues.add(instruction);
                criticalValues.addAll(instruction.operands());
            }
        }
        return criticalValues;
    }

    private static boolean areOperandsAvailable(Instruction instruction, List<Instruction> selected) {
        return instruction.operands().stream()
                .allMatch(operand -> !(operand instanceof Instruction definition)
                        || definition.block() != instruction.block()
                        || definition instanceof Phi
                        || selected.contains(definition));
    }

    private static int getSpeculationCost(Instruction instruction) {
        if (instruction.op().isDivision() || instruction.is(Op.FDIV)) {
            return DIVISION_COST;
        }
        return instruction instanceof ElementAddress ? 0 : 1;
    }
}
