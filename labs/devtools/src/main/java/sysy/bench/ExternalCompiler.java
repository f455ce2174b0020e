package sysy.bench;

import java.util.ArrayList;
import java.util.List;
import sysy.aarch64.PhysRegs;
import sysy.frontend.Frontend;
import sysy.ir.Program;
import sysy.ir.text.IrPrinter;
import sysy.pipeline.Options;
import sysy.pipeline.Pipeline;
import sysy.testcase.TestCase;
import sysy.util.FileUtils;
import sysy.util.TextFormat;

/**
 * An external compiler to benchmark against. Each is configured for SysY semantics: wrapping integer arithmetic and
 * no floating-point contraction.
 */
public enum ExternalCompiler {
    GCC(Toolchain.GXX),
    CLANG(Toolchain.CLANG),
    /** LLVM's back end alone, on the same optimized IR that sysyc's back end receives. */
    LLC(Toolchain.LLC);

    /** C++ keywords that are ordinary identifiers in SysY. */
    private static final String CXX_KEYWORDS = """
            alignas alignof asm auto bool case catch char class constexpr decltype default delete do double enum explicit
            export extern false for friend goto inline long mutable namespace new noexcept nullptr operator private
            protected public register short signed sizeof static struct switch template this throw true try typedef typeid
            typename typeof union unsigned using virtual volatile""";

    private final Toolchain tool;

    ExternalCompiler(Toolchain tool) {
        this.tool = tool;
    }

    public void requireInstalled() {
        Toolchain.requireInstalled(List.of(tool));
    }

    /**
     * Returns the assembly for {@code testCase}, compiled at {@code level} without the {@code reserved} registers.
     */
    String compile(TestCase testCase, Options options, int level, PhysRegs reserved) {
        List<String> arguments = new ArrayList<>(List.of("-O" + level, "-o", "-"));
        if (this == LLC) {
            arguments.addAll(List.of("-mtriple=aarch64-linux-gnu", "-mcpu=" + options.cpu(), "-fp-contract=off"));
            reserved.forEach(reg -> arguments.add("-mattr=+reserve-" + reg));
            Program program = new Pipeline(options).optimize(Frontend.compile(testCase.readSource()));
            return tool.run(arguments, IrPrinter.print(program));
        }
        // Compile as C++, because SysY allows a const variable as an array dimension.
        arguments.addAll(List.of(
                "-S",
                "-w",
                "-march=armv8-a",
                "-mtune=" + options.cpu(),
                "-fwrapv",
                "-ffp-contract=off",
                "-fno-builtin",
                "-fno-exceptions",
                "-fno-operator-names",
                "-fno-pie",
                "-fno-stack-protector"));
        arguments.addAll(
                this == GCC
                        ? List.of("-fsingle-precision-constant", "-fpermissive")
                        : List.of(
                                "--target=aarch64-linux-gnu",
                                "-cl-single-precision-constant",
                                "-Wno-c++11-narrowing",
                                "-fbracket-depth=4096"));
        reserved.forEach(reg -> arguments.add("-ffixed-" + reg));
        arguments.addAll(List.of("-x", "c++", "-"));
        String keywordMacros = CXX_KEYWORDS.replaceAll("(\\w+)\\s*", "#define $1 sysy_$1\n");
        return tool.run(
                arguments,
                FileUtils.readResource("bench/runtime/sysy.h") + keywordMacros + "#line 1\n"
                        + testCase.readSource().text());
    }

    @Override
    public String toString() {
        return TextFormat.toKeyword(this);
    }
}
