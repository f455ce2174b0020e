package sysy.reference.codegen.isel;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.SequencedSet;
import sysy.aarch64.Opcode;
import sysy.aarch64.Operand;
import sysy.aarch64.Reg;
import sysy.aarch64.RegOperand;
import sysy.aarch64.View;
import sysy.aarch64.VirtualReg;
import sysy.graph.Loop;
import sysy.mir.Block;
import sysy.mir.Cfg;
import sysy.mir.Instr;

/**
 * Machine-level loop-invariant code motion (LICM) and common subexpression elimination (CSE) for the code that
 * selection introduces: constants, addresses, and the quotient that a remainder recomputes.
 *
 * <p>Blocks are visited in dominator-tree preorder. An instruction is hoisted out of the loops that define none of
 * its operands if that lowers its execution frequency, and is deleted if an equivalent instruction dominates it.
 * Hoisting a constant is free even under register pressure, because the allocator can rematerialize it.
 */
final class MachineLicmCse {
    /**
     * Multiplies the frequency of a block in a loop, since static estimates understate trip counts and the
     * probabilities of branches in loops.
     */
    private static final double LOOP_FREQUENCY_BIAS = 8;

    /**
     * The maximum number of available constants, and of instructions hoisted into one block. Each is live in every
     * block up to its use, so without a limit the live sets of a huge function would take quadratic space.
     */
    private static final int MAX_LIVE_VALUES = 256;

    private record Expression(Opcode opcode, View view, List<Operand> operands) {}

    private record AvailableValue(Block block, Reg reg) {}

    private final Cfg cfg;
    private final MachineSsaInfo ssaInfo;
    private final Map<Reg, Block> definingBlocks;
    private final Map<Reg, Reg> replacements = new HashMap<>();
    private final Map<Expression, Deque<AvailableValue>> available = new HashMap<>();

    private final Map<Block, Integer> hoistedCounts = new HashMap<>();

    /** The available constants, in LRU order. */
    private final SequencedSet<Expression> constants = new LinkedHashSet<>();

    private MachineLicmCse(Cfg cfg, MachineSsaInfo ssaInfo) {
        this.cfg = cfg;
        this.ssaInfo = ssaInfo;
        this.definingBlocks = new HashMap<>(ssaInfo.getPhiBlocks());
    }

    static void run(Cfg cfg, MachineSsaInfo ssaInfo) {
        MachineLicmCse pass = new MachineLicmCse(cfg, ssaInfo);
        for (Block block : cfg.dominators().preorder()) {
            block.rewrite(instr -> pass.visitInstruction(block, instr));
        }
    }

    private List<Instr> visitInstruction(Block block, Instr original) {
        Instr instr = original.uses().stream().anyMatch(replacements::containsKey)
                ? original.mapRegs(reg -> replacements.getOrDefault(reg, reg))
                : original;
        if (!ssaInfo.isMovable(instr)) {
            instr.defs().forEach(reg -> definingBlocks.putIfAbsent(reg, block));
            return List.of(instr);
        }
        RegOperand result = instr.reg(0);
        Block target = findHoistTarget(block, instr);
        Expression expression = new Expression(
                instr.opcode(),
                result.view(),
                instr.operands().subList(1, instr.operands().size()));
        if (instr.uses().isEmpty()) {
            recordConstantUse(expression);
        }
        Deque<AvailableValue> equivalents = available.computeIfAbsent(expression, _ -> new ArrayDeque<>());
        // In dominator-tree preorder, a definition that does not dominate this block dominates no later one.
        while (!equivalents.isEmpty()
                && !cfg.dominators().dominates(equivalents.getFirst().block(), block)) {
            equivalents.pop();
        }
        if (!equivalents.isEmpty() && hasSameWidth(equivalents.getFirst().reg(), result.reg())) {
            replacements.put(result.reg(), equivalents.getFirst().reg());
            return List.of();
        }
        equivalents.push(new AvailableValue(target, result.reg()));
        definingBlocks.put(result.reg(), target);
        if (target.equals(block)) {
            return List.of(instr);
        }
        target.body().add(instr);
        hoistedCounts.merge(target, 1, Integer::sum);
        return List.of();
    }

    private void recordConstantUse(Expression constant) {
        constants.addLast(constant);
        if (constants.size() > MAX_LIVE_VALUES) {
            available.remove(constants.removeFirst());
        }
    }

    private static boolean hasSameWidth(Reg first, Reg second) {
        return ((VirtualReg) first).width() == ((VirtualReg) second).width();
    }

    private Block findHoistTarget(Block block, Instr instr) {
        Block best = block;
        for (Loop<Block> loop = cfg.loops().loopOf(block);
                loop != null && isInvariant(instr, loop);
                loop = loop.parent()) {
            Block dominator = Objects.requireNonNull(cfg.dominators().immediate(loop.header()));
            if (cfg.frequency(dominator) < (best.equals(block) ? LOOP_FREQUENCY_BIAS : 1) * cfg.frequency(best)
                    && hoistedCounts.getOrDefault(dominator, 0) < MAX_LIVE_VALUES) {
                best = dominator;
            }
        }
        return best;
    }

    private boolean isInvariant(Instr instr, Loop<Block> loop) {
        return instr.uses().stream().noneMatch(reg -> loop.contains(Objects.requireNonNull(definingBlocks.get(reg))));
    }
}
