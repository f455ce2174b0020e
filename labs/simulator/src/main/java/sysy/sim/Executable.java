package sysy.sim;

import java.util.List;
import java.util.function.Supplier;
import sysy.asm.AssemblyFile;
import sysy.mir.MirFunction;
import sysy.mir.MirModule;
import sysy.sim.translate.Translator;
import sysy.sim.uop.InstrLocation;
import sysy.sim.uop.InvalidCodeException;
import sysy.sim.uop.ProgramImage;
import sysy.sim.uop.TranslatedProgram;
import sysy.sim.uop.TranslationBlock;
import sysy.source.InputException;
import sysy.source.Source;

/** A loaded program. It is immutable, so concurrent runs may share it. */
public final class Executable {
    private final List<String> functions;
    private final Supplier<TranslatedProgram> code;

    private Executable(List<MirFunction> functions, Supplier<TranslatedProgram> code) {
        this.functions = functions.stream().map(MirFunction::name).toList();
        this.code = code;
    }

    /** Takes a snapshot of MIR at any stage. An invalid module faults with {@code INVALID_CODE} when run. */
    public static Executable of(MirModule module) {
        try {
            return of(ProgramImage.of(module));
        } catch (InvalidCodeException e) {
            return new Executable(module.functions(), () -> {
                throw e;
            });
        }
    }

    /**
     * Assembles and links {@code source}, in GNU assembler syntax.
     *
     * @throws InputException with the line number, if the assembler or linker would reject the source
     */
    public static Executable assemble(Source source) {
        try {
            return of(ProgramImage.of(AssemblyFile.read(source)));
        } catch (InvalidCodeException e) {
            InstrLocation site = e.site();
            int line = site == null ? 1 : site.instr().notes().line();
            throw AssemblyFile.createError(source, line, String.valueOf(e.getMessage()));
        }
    }

    private static Executable of(ProgramImage image) {
        TranslatedProgram code = Translator.translate(image, false);
        return new Executable(image.functions(), () -> code);
    }

    /** Returns the function names in program order. */
    public List<String> functions() {
        return functions;
    }

    /**
     * Returns the static instruction count, including implicit callee-saved register saves; 0 for invalid
     * code.
     */
    public long instructionCount() {
        try {
            long count = 0;
            for (TranslationBlock block : code.get().segments()) {
                count += block.length();
            }
            return count;
        } catch (InvalidCodeException e) {
            return 0;
        }
    }

    /**
     * Returns the micro-op translation, retranslated with trace instrumentation if {@code isTraced}.
     *
     * @throws InvalidCodeException if the program is invalid
     */
    TranslatedProgram getTranslatedProgram(boolean isTraced) {
        return isTraced ? Translator.translate(code.get().image(), true) : code.get();
    }
}
