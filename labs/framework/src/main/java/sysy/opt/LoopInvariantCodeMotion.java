package sysy.opt;

import java.util.ArrayList;
import java.util.List;
import sysy.ir.BasicBlock;
import sysy.ir.Call;
import sysy.ir.Function;
import sysy.ir.Instruction;
import sysy.ir.Op;
import sysy.ir.analysis.AliasAnalysis;
import sysy.ir.analysis.CanonicalLoop;
import sysy.ir.analysis.LoadSafety;
import sysy.ir.analysis.MemoryEffects;
import sysy.ir.analysis.MemoryLocation;
import sysy.ir.analysis.UnderlyingObjects;
import sysy.ir.transform.LoopSimplify;

/**
 * Loop-invariant code motion (LICM): hoists invariant instructions to the preheader, innermost loops first. An
 * instruction that is not guaranteed to execute is hoisted only if it is safe to speculate. A load or read-only
 * call is hoisted if no write in the loop may alias what it reads. A store is hoisted if every other access to its
 * location in the loop is a load that it dominates.
 */
public final class LoopInvariantCodeMotion implements MemoryTransform {
    /** Above this count, alias queries use only the loop's underlying objects, not its individual stores. */
    private static final int MAX_STORES_COMPARED = 128;

    @Override
    public void run(Function function, AliasAnalysis aliasAnalysis) {
        List<CanonicalLoop> loops = LoopSimplify.simplifyLoops(function);
        if (loops.isEmpty()) {
            return;
        }
        LoadSafety loadSafety = LoadSafety.of(loops.getFirst().cfg());
        for (CanonicalLoop loop : loops) {
            List<Instruction> memoryInstructions = loop.getMemoryInstructions();
            List<Instruction> writers = new ArrayList<>(memoryInstructions);
            writers.removeIf(writer -> writer.is(Op.LOAD));
            MemoryEffects effects = aliasAnalysis.getEffects(writers);
            BasicBlock lastGuaranteedBlock = loop.findLastGuaranteedBlock();
            for (BasicBlock block : loop.loop().ownBlocks()) {
                boolean isGuaranteedToExecute = loop.cfg().dominates(block, lastGuaranteedBlock);
                for (Instruction instruction : block) {
                    if (loop.hasInvariantOperands(instruction)
                            && (isGuaranteedToExecute || canSpeculate(instruction, loop, loadSafety))
                            && (instruction.is(Op.STORE)
                                    ? canHoistStore(instruction, memoryInstructions, loop, aliasAnalysis)
                                    : canHoist(instruction, writers, effects, aliasAnalysis))) {
                        instruction.moveBefore(loop.getPreheader().terminator());
                    }
                }
            }
        }
    }

    /**
     * Returns whether every other access to the location of {@code store} is a load in a block that its block
     * strictly dominates.
     */
    private static boolean canHoistStore(
            Instruction store, List<Instruction> memoryInstructions, CanonicalLoop loop, AliasAnalysis aliasAnalysis) {
        MemoryLocation location = MemoryLocation.of(store);
        return memoryInstructions.size() <= MAX_STORES_COMPARED
                && memoryInstructions.stream()
                        .filter(other -> other != store && aliasAnalysis.mayAccess(other, location))
                        .allMatch(other -> other.is(Op.LOAD)
                                && other.block() != store.block()
                                && loop.contains(other.block())
                                && loop.cfg().dominates(store.block(), other.block()));
    }

    private static boolean canSpeculate(Instruction instruction, CanonicalLoop loop, LoadSafety loadSafety) {
        return instruction.is(Op.LOAD)
                ? loadSafety.canSpeculate(MemoryLocation.of(instruction), loop.getPreheader())
                : instruction.isSpeculatable();
    }

    private static boolean canHoist(
            Instruction instruction,
            List<Instruction> writers,
            MemoryEffects loopEffects,
            AliasAnalysis aliasAnalysis) {
        if (instruction instanceof Call) {
            MemoryEffects callEffects = aliasAnalysis.getEffects(instruction);
            return callEffects.isReadOnly() && !aliasAnalysis.mayAlias(callEffects.reads(), loopEffects.writes());
        }
        if (!instruction.is(Op.LOAD)) {
            return instruction.op().isPure();
        }
        MemoryLocation location = MemoryLocation.of(instruction);
        if (!aliasAnalysis.mayAlias(UnderlyingObjects.findAll(location.base()), loopEffects.writes())) {
            return true;
        }
        return writers.size() <= MAX_STORES_COMPARED
                && writers.stream().noneMatch(writer -> aliasAnalysis.mayWrite(writer, location));
    }
}
