package sysy.reference.opt.range;

import static java.util.Objects.requireNonNull;

import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import sysy.ir.Instruction;
import sysy.ir.PassFailure;
import sysy.ir.Program;
import sysy.ir.ProgramTransform;
import sysy.ir.Value;
import sysy.ir.analysis.RangeAnalysis;
import sysy.opt.CleanupPasses;

/** The base class of passes that simplify individual instructions using interprocedural value ranges. */
abstract class RangePass implements ProgramTransform {
    /**
     * Returns a replacement for {@code instruction}, or null to keep it. New instructions are inserted before
     * it.
     */
    abstract @Nullable Value simplify(Instruction instruction, RangeAnalysis ranges);

    @Override
    public final void run(Program program) {
        InterproceduralRangeAnalysis analysis = new InterproceduralRangeAnalysis(program);
        PassFailure.forEachFunction(program, function -> {
            // Collect all replacements before changing any use, because new instructions have no ranges.
            Map<Instruction, Value> replacements = new LinkedHashMap<>();
            for (Instruction instruction : function.instructions()) {
                Value replacement = simplify(instruction, analysis.getRanges(function));
                if (replacement != null) {
                    replacements.put(instruction, replacement);
                }
            }
            replacements.forEach((instruction, replacement) -> {
                Value resolved = replacement;
                while (replacements.containsKey(resolved)) {
                    resolved = requireNonNull(replacements.get(resolved));
                }
                instruction.replaceUsesWith(resolved);
            });
            if (!replacements.isEmpty()) {
                CleanupPasses.run(function);
            }
        });
    }
}
