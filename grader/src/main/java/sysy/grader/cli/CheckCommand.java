package sysy.grader.cli;

import java.time.Duration;
import java.util.List;
import java.util.function.Function;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import sysy.bench.ExecutionEngine;
import sysy.bench.LlvmBackEnd;
import sysy.bench.NativeEngine;
import sysy.bench.TestRunner;
import sysy.pipeline.Options;
import sysy.source.Source;
import sysy.testcase.TestCase;
import sysy.util.ThreadPool;

/** {@code grader check}. */
@Command(
        name = "check",
        modelTransformer = CompilerCommand.WithCompilerFlags.class,
        description = "Compile and run SysY programs, and compare their results.")
final class CheckCommand extends CasesCommand {
    /** The execution engines that {@code --engine} selects from. */
    enum EngineKind {
        SIMULATOR,
        NATIVE,
        LLVM
    }

    @Option(
            names = "--engine",
            paramLabel = "simulator|native|llvm",
            description = "native is the GNU tools with qemu, or real hardware. llvm runs natively what opt -O2 and llc"
                    + " make of the IR.")
    private EngineKind engineKind = EngineKind.SIMULATOR;

    @Option(names = "--timeout", paramLabel = "SECONDS", description = "The limit for one native run, 120 by default.")
    private int timeoutSeconds = 120;

    @Option(
            names = {"-v", "--verbose"},
            description = "Also list the programs that pass.")
    private boolean verbose;

    @Override
    int run(List<TestCase> cases, Options options, ThreadPool pool) {
        require(timeoutSeconds > 0, "--timeout must be positive");
        Function<Source, String> compiler = engineKind == EngineKind.LLVM
                ? new LlvmBackEnd(options)::compile
                : source -> TestRunner.compile(source, options);
        try (ExecutionEngine engine = engineKind == EngineKind.SIMULATOR
                ? ExecutionEngine.createSimulator(createRunOptions())
                : new NativeEngine(Duration.ofSeconds(timeoutSeconds))) {
            long passedCount = pool.map(cases, new TestRunner(compiler, engine)::run, this::printResult).stream()
                    .filter(result -> result.problem().isEmpty())
                    .count();
            getOut().println(passedCount + " of " + cases.size() + " passed");
            return passedCount == cases.size() ? 0 : Grader.FAILED;
        }
    }

    private void printResult(TestRunner.Result result) {
        if (result.problem().isPresent()) {
            getOut().println("FAIL " + result.testCase().getFile() + "\n"
                    + result.problem().get().indent(4).stripTrailing());
        } else if (verbose) {
            getOut().println("ok   " + result.testCase().getFile());
        }
    }
}
