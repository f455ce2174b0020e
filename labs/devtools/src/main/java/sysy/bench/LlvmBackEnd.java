package sysy.bench;

import java.util.List;
import sysy.frontend.Frontend;
import sysy.ir.text.IrPrinter;
import sysy.pipeline.Options;
import sysy.pipeline.Pipeline;
import sysy.source.Source;

/**
 * Compiles the kit's IR with LLVM's optimizer and code generator, to check that LLVM gives it the same semantics.
 */
public final class LlvmBackEnd {
    private final Options options;

    /** Throws a {@link sysy.util.CommandException} that names the package to install if LLVM is missing. */
    public LlvmBackEnd(Options options) {
        Toolchain.requireInstalled(List.of(Toolchain.OPT, Toolchain.LLC));
        this.options = options;
    }

    /** Returns the assembly for {@code source}, after the kit's IR passes and then {@code opt -O2}. */
    public String compile(Source source) {
        String ir = IrPrinter.print(new Pipeline(options).optimize(Frontend.compile(source)));
        String optimized = Toolchain.OPT.run(List.of("-O2", "-S"), ir);
        return Toolchain.LLC.run(List.of("-O1", "-fp-contract=off"), optimized);
    }
}
