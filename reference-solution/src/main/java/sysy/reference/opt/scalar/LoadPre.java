package sysy.reference.opt.scalar;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import sysy.graph.Loop;
import sysy.ir.BasicBlock;
import sysy.ir.Builder;
import sysy.ir.Constant;
import sysy.ir.ElementAddress;
import sysy.ir.Function;
import sysy.ir.Instruction;
import sysy.ir.Op;
import sysy.ir.Phi;
import sysy.ir.Type;
import sysy.ir.Value;
import sysy.ir.analysis.AliasAnalysis;
import sysy.ir.analysis.CfgAnalyses;
import sysy.ir.analysis.MemoryLocation;
import sysy.ir.analysis.OffsetValue;
import sysy.ir.analysis.UnderlyingObjects;
import sysy.ir.transform.LoopSimplify;
import sysy.opt.DeadCodeElimination;
import sysy.opt.MemoryTransform;

/**
 * Partial redundancy elimination (PRE) of loads: if the loaded value is available in all predecessors but one,
 * inserts a load in that predecessor and replaces the original with a phi. The index is phi-translated, so a loop
 * that searches for a minimum keeps {@code a[best]} in a register along with {@code best}.
 */
public final class LoadPre implements MemoryTransform {
    private static final int MAX_PREDECESSORS = 4;
    private static final int MAX_SCANNED_INSTRUCTIONS = 150;
    private static final int MAX_OFFSET = 1024;

    @Override
    public void run(Function function, AliasAnalysis aliasAnalysis) {
        LoopSimplify.simplifyLoops(function);
        CfgAnalyses cfg = CfgAnalyses.of(function);
        for (BasicBlock block : cfg.graph().reversePostorder()) {
            if (block.predecessors().size() < 2 || block.predecessors().size() > MAX_PREDECESSORS) {
                continue;
            }
            for (Instruction instruction :
                    block.instructions().subList(0, Math.min(block.size(), MAX_SCANNED_INSTRUCTIONS))) {
                if (instruction.is(Op.LOAD) && !instruction.type().isVector()) {
                    new AvailableValueSearch(instruction, cfg, aliasAnalysis).eliminateLoad();
                }
            }
        }
        DeadCodeElimination.removeDeadCode(function);
    }

    /** The address {@code base + index * stride + offset}. */
    private record AddressExpression(Value base, Value index, long stride, long offset) {
        static AddressExpression of(Value pointer) {
            MemoryLocation location = MemoryLocation.at(pointer, 0);
            return location.base() instanceof ElementAddress address
                    ? new AddressExpression(address.base(), address.index(), address.stride(), location.offset())
                    : new AddressExpression(location.base(), Constant.ofInt(0), 0, location.offset());
        }

        /** Phi-translates this address from {@code block} to the end of its predecessor {@code predecessor}. */
        AddressExpression translateToPredecessor(BasicBlock block, BasicBlock predecessor) {
            Value translatedIndex = block.incoming(index, predecessor);
            OffsetValue sum = OffsetValue.of(translatedIndex);
            // Fold a constant addend of the index into the offset, to match the canonical form of InstCombine.
            boolean foldsOffset = !translatedIndex.equals(index)
                    && translatedIndex.type() == Type.I32
                    && translatedIndex.is(Op.ADD)
                    && Math.abs((long) sum.constant()) <= MAX_OFFSET;
            return new AddressExpression(
                    block.incoming(base, predecessor),
                    foldsOffset ? sum.variable() : translatedIndex,
                    stride,
                    offset + (foldsOffset ? sum.constant() * stride : 0));
        }

        Value emitAddress(Builder builder) {
            return builder.offset(stride == 0 ? base : builder.address(base, index, stride), offset);
        }
    }

    /**
     * A backward search for the value of one load. An available value is represented by a supplier that emits its
     * phis and loads on demand, so a failed search leaves the IR unchanged.
     */
    private static final class AvailableValueSearch {
        private final Instruction load;
        private final CfgAnalyses cfg;
        private final AliasAnalysis aliasAnalysis;
        private final List<Value> underlyingObjects;
        private int remainingScanCount = MAX_SCANNED_INSTRUCTIONS;

        AvailableValueSearch(Instruction load, CfgAnalyses cfg, AliasAnalysis aliasAnalysis) {
            this.load = load;
            this.cfg = cfg;
            this.aliasAnalysis = aliasAnalysis;
            underlyingObjects = UnderlyingObjects.findAll(load.pointer());
        }

        void eliminateLoad() {
            Supplier<Value> materializer =
                    findAvailableValue(AddressExpression.of(load.pointer()), load.block(), load.previous(), true);
            if (materializer != null) {
                load.replaceWith(materializer.get());
            }
        }

        private @Nullable Supplier<Value> findAvailableValue(
                AddressExpression address, BasicBlock block, @Nullable Instruction start, boolean isLoadBlock) {
            for (Instruction instruction = start;
                    instruction != null && !(instruction instanceof Phi);
                    instruction = instruction.previous()) {
                if (instruction.isAccess()
                        && instruction.accessType() == load.type()
                        && AddressExpression.of(instruction.pointer()).equals(address)) {
                    Instruction access = instruction;
                    return () -> access.is(Op.LOAD) ? access : access.operand(0);
                }
                if (--remainingScanCount < 0
                        || instruction == address.base
                        || instruction == address.index
                        || mayClobber(instruction, address)) {
                    return null;
                }
            }
            Loop<BasicBlock> loop = cfg.loops().loopOf(block);
            boolean isHeader = loop != null && loop.header() == block;
            if (block.predecessors().isEmpty() || (isHeader && (!isLoadBlock || isInductionVariable(address.index)))) {
                return null;
            }
            return findInPredecessors(address, block, isLoadBlock, isHeader);
        }

        private @Nullable Supplier<Value> findInPredecessors(
                AddressExpression address, BasicBlock block, boolean isLoadBlock, boolean isHeader) {
            Map<BasicBlock, Supplier<Value>> materializers = new LinkedHashMap<>();
            boolean mayInsertLoad = isLoadBlock;
            for (BasicBlock predecessor : block.predecessors()) {
                AddressExpression translatedAddress = address.translateToPredecessor(block, predecessor);
                boolean isLoopEntry = isHeader && !cfg.dominates(block, predecessor);
                Supplier<Value> materializer = isLoopEntry
                        ? null
                        : findAvailableValue(translatedAddress, predecessor, predecessor.terminator(), false);
                if (materializer == null) {
                    if (!mayInsertLoad
                            || isLoopEntry != isHeader
                            || predecessor.successors().size() > 1) {
                        return null;
                    }
                    mayInsertLoad = false;
                    Builder builder = Builder.before(predecessor.terminator());
                    materializer = () -> builder.load(load.type(), translatedAddress.emitAddress(builder));
                }
                materializers.put(predecessor, materializer);
            }
            return () -> {
                Phi phi = block.addPhi(load.type());
                materializers.forEach((predecessor, materializer) -> phi.add(predecessor, materializer.get()));
                return phi;
            };
        }

        private boolean mayClobber(Instruction instruction, AddressExpression address) {
            if (instruction.is(Op.STORE) && !instruction.accessType().isVector()) {
                AddressExpression stored = AddressExpression.of(instruction.pointer());
                if (stored.offset != address.offset
                        && address.equals(
                                new AddressExpression(stored.base, stored.index, stored.stride, address.offset))) {
                    return false;
                }
            }
            return (instruction.is(Op.STORE) || instruction.is(Op.CALL))
                    && aliasAnalysis.mayAlias(
                            underlyingObjects,
                            aliasAnalysis.getEffects(instruction).writes());
        }

        /**
         * Returns whether {@code index} is a basic induction variable. Carrying a loaded value across its
         * iterations would prevent vectorization, so that case is left to {@code carry-loads}.
         */
        private static boolean isInductionVariable(Value index) {
            return index instanceof Phi phi
                    && phi.operands().stream()
                            .anyMatch(
                                    next -> next != phi && OffsetValue.of(next).variable() == phi);
        }
    }
}
