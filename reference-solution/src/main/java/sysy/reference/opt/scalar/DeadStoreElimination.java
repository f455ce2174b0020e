package sysy.reference.opt.scalar;

import java.util.HashSet;
import java.util.Set;
import sysy.ir.BasicBlock;
import sysy.ir.Function;
import sysy.ir.Instruction;
import sysy.ir.Op;
import sysy.ir.analysis.AliasAnalysis;
import sysy.ir.analysis.MemoryLocation;
import sysy.opt.MemoryTransform;

/**
 * Dead store elimination (DSE), local to a basic block: removes a store whose location is overwritten before any
 * instruction may read it.
 */
public final class DeadStoreElimination implements MemoryTransform {
    private static final int MAX_TRACKED_LOCATIONS = 128;

    @Override
    public void run(Function function, AliasAnalysis aliasAnalysis) {
        for (BasicBlock block : function.blocks()) {
            Set<MemoryLocation> overwritten = new HashSet<>();
            for (Instruction instruction : block.instructions().reversed()) {
                if (instruction.is(Op.LOAD) || instruction.is(Op.CALL)) {
                    overwritten.removeIf(location -> aliasAnalysis.mayRead(instruction, location));
                } else if (instruction.is(Op.STORE) && overwritten.contains(MemoryLocation.of(instruction))) {
                    instruction.erase();
                } else if (instruction.is(Op.STORE) && overwritten.size() < MAX_TRACKED_LOCATIONS) {
                    overwritten.add(MemoryLocation.of(instruction));
                }
            }
        }
    }
}
