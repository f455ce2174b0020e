package sysy.baseline;

import sysy.lowering.DataLayout;
import sysy.mir.MirFunction;
import sysy.task.InstructionSelector;

/**
 * Instruction selection by macro expansion, as after Lab 3: every value has a stack slot, and each IR instruction
 * loads its operands into fixed registers, computes, and stores the result. It supports every scalar operation,
 * which is all that -O1 produces.
 */
public final class StackSelector implements InstructionSelector {
    @Override
    public MirFunction select(sysy.ir.Function function, DataLayout data) {
        return new StackTranslation(function).run();
    }
}
