package sysy.reference.opt.vectorize;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import sysy.graph.Loop;
import sysy.ir.BasicBlock;
import sysy.ir.Constant;
import sysy.ir.Instruction;
import sysy.ir.Op;
import sysy.ir.Phi;
import sysy.ir.Terminator;
import sysy.ir.Type;
import sysy.ir.Value;
import sysy.ir.analysis.AliasAnalysis;
import sysy.ir.analysis.CanonicalLoop;
import sysy.ir.analysis.CountedLoop;
import sysy.ir.analysis.InductionVariables;
import sysy.ir.analysis.UnderlyingObjects;
import sysy.reference.opt.loop.Reduction;

/**
 * The result of the legality and profitability analysis of a vectorizable loop.
 *
 * @param direction 1 for ascending addresses; -1 for descending addresses, where the first iteration is the last
 *     lane
 * @param serial the recurrences that must execute in order, such as a floating-point sum, and all instructions that
 *     depend on them
 */
record VectorizationPlan(
        CountedLoop counted,
        UniformityAnalysis uniformity,
        int direction,
        List<Reduction> reductions,
        Set<Instruction> serial,
        LoopAccessAnalysis dependences) {
    private static final int MAX_SIZE = 200;
    private static final int MAX_BLOCKS = 12;

    /** The maximum ratio of the vector loop's instruction count to the scalar loop's. */
    private static final double MAX_COST_RATIO = 0.8;

    /** Returns the plan for {@code loop}, or null if vectorizing it is illegal or unprofitable. */
    static @Nullable VectorizationPlan of(CanonicalLoop loop, AliasAnalysis aliasAnalysis) {
        if (loop.getInstructionCount() > MAX_SIZE || loop.getBlocks().size() > MAX_BLOCKS || !loop.exitsAtLatchOnly()) {
            return null;
        }
        InductionVariables inductions = new InductionVariables(loop);
        CountedLoop counted = CountedLoop.of(loop, inductions);
        if (counted == null || (counted.getConstantTripCount() > 0 && counted.getConstantTripCount() < Type.LANES)) {
            return null;
        }
        UniformityAnalysis uniformity = new UniformityAnalysis(loop, inductions);
        List<Reduction> reductions = new ArrayList<>();
        Set<Instruction> serial = new HashSet<>();
        for (Phi phi : loop.getHeader().phis()) {
            Reduction reduction = uniformity.isVarying(phi) ? Reduction.of(phi, loop) : null;
            if (reduction != null) {
                reductions.add(reduction);
            } else if (uniformity.isVarying(phi)) {
                serial.add(phi);
            }
        }
        for (Instruction instruction : loop.getInstructions()) {
            if (instruction.operands().stream().anyMatch(serial::contains)) {
                serial.add(instruction);
            }
        }
        List<Instruction> accesses = loop.getLoadsAndStores();
        int direction = accesses.stream()
                                .anyMatch(instruction -> uniformity.hasStep(instruction.pointer(), Type.WORD_BYTES))
                        || accesses.stream()
                                .noneMatch(instruction -> uniformity.hasStep(instruction.pointer(), -Type.WORD_BYTES))
                ? 1
                : -1;
        LoopAccessAnalysis dependences = new LoopAccessAnalysis(loop, inductions, uniformity, direction, aliasAnalysis);
        VectorizationPlan plan = new VectorizationPlan(counted, uniformity, direction, reductions, serial, dependences);
        List<Instruction> unconditionalAccesses = new ArrayList<>(accesses);
        unconditionalAccesses.removeIf(access -> !isUnconditional(access.block(), loop));
        return loop.getInstructions().stream().allMatch(instruction -> plan.canWiden(instruction, inductions))
                        && hasUniformInnerLoops(loop, uniformity)
                        && plan.isProfitable()
                        && plan.canDelayStores(accesses, aliasAnalysis)
                        && dependences.canVectorizeAccesses(accesses, unconditionalAccesses)
                ? plan
                : null;
    }

    /** Returns whether {@code block} executes in every iteration of its innermost enclosing loop. */
    static boolean isUnconditional(BasicBlock block, CanonicalLoop loop) {
        Loop<BasicBlock> innermostLoop = requireNonNull(loop.cfg().loops().loopOf(block));
        return loop.cfg().dominates(block, innermostLoop.latches().getFirst());
    }

    /**
     * Returns whether the lanes of {@code access} are adjacent in memory. Other loads are gathered lane by lane.
     */
    boolean isContiguous(Instruction access) {
        return uniformity.hasStep(access.pointer(), (long) direction * Type.WORD_BYTES);
    }

    /** Returns whether each inner loop has uniform control flow: all four lanes enter it and exit it together. */
    private static boolean hasUniformInnerLoops(CanonicalLoop loop, UniformityAnalysis uniformity) {
        for (Loop<BasicBlock> child : loop.loop().children()) {
            CanonicalLoop inner = new CanonicalLoop(child, loop.cfg());
            if (!inner.isInnermost()
                    || !inner.exitsAtLatchOnly()
                    || !loop.runsEveryIteration(inner.getHeader())
                    || !uniformity.isUniform(inner.getLatch().terminator().condition())) {
                return false;
            }
        }
        return true;
    }

    private boolean canWiden(Instruction instruction, InductionVariables inductions) {
        CanonicalLoop loop = counted.loop();
        List<Type> types = Stream.concat(Stream.of(instruction), instruction.operands().stream())
                .map(Value::type)
                .toList();
        if (types.stream().anyMatch(Type::isVector)) {
            return false;
        }
        if (instruction.op().isPure() && !instruction.isSpeculatable() && !isUnconditional(instruction.block(), loop)) {
            return false;
        }
        boolean isWide = types.stream().anyMatch(type -> type.bits() > Integer.SIZE);
        if (serial.contains(instruction)) {
            if (instruction.is(Op.STORE)) {
                return loop.isInnermost() && isUnconditional(instruction.block(), loop) && isContiguous(instruction);
            }
            return !isWide
                    && reductions.stream()
                            .noneMatch(reduction -> reduction.chain().contains(instruction))
                    && (instruction instanceof Phi
                            ? instruction.block() == loop.getHeader()
                            : instruction.op().isPure()
                                    && loop.loop().ownBlocks().contains(instruction.block()));
        }
        if (instruction instanceof Terminator || !uniformity.isVarying(instruction)) {
            return true;
        }
        if (instruction.isAccess()) {
            return isContiguous(instruction)
                    || (instruction.is(Op.LOAD)
                            && loop.isInnermost()
                            && !uniformity.isVarying(instruction.pointer())
                            && inductions.getStep(instruction.pointer()) != null);
        }
        return !isWide
                && switch (instruction.op()) {
                    case SDIV, SREM, UDIV, UREM ->
                        instruction.operand(1) instanceof Constant divisor && divisor.value() > 1;
                    case SHL, LSHR, ASHR -> instruction.operand(1) instanceof Constant;
                    case CALL -> false;
                    default -> true;
                };
    }

    /** Returns whether the vector loop has neither serial instructions nor gathers. */
    boolean isFullyVectorized() {
        return serial.isEmpty()
                && counted.loop().getLoadsAndStores().stream()
                        .noneMatch(access -> uniformity.isVarying(access) && !isContiguous(access));
    }

    /**
     * Returns whether each store of a serial value can sink to the end of the body, past the later
     * {@code accesses}.
     */
    private boolean canDelayStores(List<Instruction> accesses, AliasAnalysis aliasAnalysis) {
        Set<Value> delayed = new HashSet<>();
        for (Instruction access : accesses) {
            if (serial.contains(access)) {
                delayed.addAll(UnderlyingObjects.findAll(access.pointer()));
            } else if (aliasAnalysis.mayAlias(delayed, UnderlyingObjects.findAll(access.pointer()))) {
                return false;
            }
        }
        return true;
    }

    /**
     * The cost model: compares the scalar and vector instruction counts of four iterations. A transfer between a
     * vector and scalars costs one instruction per lane.
     */
    private boolean isProfitable() {
        double scalarCost = 0;
        double vectorCost = 0;
        for (Instruction instruction : counted.loop().getInstructions()) {
            if (instruction instanceof Phi || instruction instanceof Terminator || !uniformity.isVarying(instruction)) {
                continue;
            }
            scalarCost += Type.LANES;
            if (serial.contains(instruction)) {
                vectorCost += Type.LANES;
            } else {
                vectorCost += instruction.isAccess() && !isContiguous(instruction) ? 2 * Type.LANES : 1;
                vectorCost += instruction.users().stream().anyMatch(serial::contains) ? Type.LANES : 0;
            }
        }
        return vectorCost <= MAX_COST_RATIO * scalarCost;
    }
}
