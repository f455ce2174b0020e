package sysy.pipeline;

import sysy.ir.Program;
import sysy.ir.text.IrPrinter;
import sysy.mir.MirModule;
import sysy.mir.text.MirPrinter;

/** A program on its way through the pipeline. */
public sealed interface CompilationUnit {
    /** The text form, which parses back. */
    String text();

    /** Before selection. */
    record Ir(Program program) implements CompilationUnit {
        @Override
        public String text() {
            return IrPrinter.print(program);
        }
    }

    /** After selection. */
    record Mir(MirModule module) implements CompilationUnit {
        @Override
        public String text() {
            return MirPrinter.print(module);
        }
    }
}
