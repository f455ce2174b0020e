package sysy.opt;

import sysy.ir.Function;
import sysy.ir.PassFailure;
import sysy.ir.Program;
import sysy.ir.ProgramTransform;
import sysy.ir.analysis.AliasAnalysis;

/** A transformation of one function at a time, with an alias analysis of the whole program. */
public interface MemoryTransform extends ProgramTransform {
    void run(Function function, AliasAnalysis aliasAnalysis);

    @Override
    default void run(Program program) {
        AliasAnalysis aliasAnalysis = new AliasAnalysis(program);
        PassFailure.forEachFunction(program, function -> run(function, aliasAnalysis));
    }
}
