package sysy.driver;

import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.BiConsumer;
import sysy.aarch64.Opcode;
import sysy.mir.Block;
import sysy.mir.Instr;
import sysy.mir.MirFunction;
import sysy.profile.FunctionProfile;
import sysy.sim.ExecutionCounts;

/** A MIR function and the simulator's execution counts for it. */
record FunctionExecutionCounts(MirFunction function, ExecutionCounts.FunctionCounts counts) {
    /**
     * Calls {@code action} with each block that ends in a conditional branch, and its taken and not-taken counts.
     */
    void forEachBranch(BiConsumer<Block, FunctionProfile.Branch> action) {
        for (int i = 0; i < function.blocks().size(); i++) {
            Block block = function.blocks().get(i);
            ExecutionCounts.BlockCounts blockCounts = counts.blocks().get(i);
            if (block.conditionalBranch().isPresent() && !blockCounts.edges().isEmpty()) {
                long taken = blockCounts.edges().getFirst().count();
                long executionCount =
                        blockCounts.instructions().get(block.body().size());
                action.accept(block, new FunctionProfile.Branch(taken, executionCount - taken));
            }
        }
    }

    FunctionProfile toProfile(
            long checksum, List<FunctionProfile.Branch> branches, Map<Integer, FunctionProfile.Branch> firstTests) {
        Map<String, Long> calls = new TreeMap<>();
        for (int i = 0; i < function.blocks().size(); i++) {
            List<Instr> code = function.blocks().get(i).instructions();
            for (int j = 0; j < code.size(); j++) {
                long executionCount = counts.blocks().get(i).instructions().get(j);
                if (executionCount > 0 && (code.get(j).isCall() || code.get(j).opcode() == Opcode.TAIL_CALL)) {
                    calls.merge(code.get(j).callee(), executionCount, Long::sum);
                }
            }
        }
        return new FunctionProfile(function.name(), checksum, branches, firstTests, calls);
    }
}
