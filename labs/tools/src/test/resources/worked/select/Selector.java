package sysy.student.select;

import com.google.auto.service.AutoService;
import sysy.lowering.DataLayout;
import sysy.mir.MirFunction;
import sysy.task.InstructionSelector;

@AutoService(InstructionSelector.class)
public final class Selector implements InstructionSelector {
    @Override
    public MirFunction select(sysy.ir.Function function, DataLayout data) {
        return new Translation(function).run();
    }
}
