package sysy.grader.cli;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import sysy.bench.BenchmarkRunner;
import sysy.bench.ExternalCompiler;
import sysy.pipeline.Options;
import sysy.pipeline.Pipeline;
import sysy.testcase.TestCase;
import sysy.util.ThreadPool;

/** {@code grader bench}. */
@Command(
        name = "bench",
        modelTransformer = CompilerCommand.WithCompilerFlags.class,
        description = "Count what compiled programs execute, beside other compilers.")
final class BenchCommand extends CasesCommand {
    @Option(
            names = "--against",
            paramLabel = "gcc|clang|llc",
            split = ",",
            description = "Also show our figures divided by this peer's.")
    private List<ExternalCompiler> peers = new ArrayList<>();

    @Option(names = "--peer-level", paramLabel = "0-3", description = "The peers' optimisation level, 2 by default.")
    private int peerLevel = 2;

    @Option(
            names = "--contribution",
            paramLabel = "PASS[+PASS]",
            split = ",",
            description = "Also show the figures without these passes, divided by those with them.")
    private List<String> passGroups = new ArrayList<>();

    @Option(names = "--no-cycles", description = "Do not model cycles, which is a few times faster.")
    private boolean skipsCycles;

    @Override
    int run(List<TestCase> cases, Options options, ThreadPool pool) {
        require(peerLevel >= 0 && peerLevel <= 3, "--peer-level goes from 0 to 3");
        peers.forEach(ExternalCompiler::requireInstalled);
        Map<String, Options> ablations = new LinkedHashMap<>();
        for (String group : passGroups) {
            Options ablatedOptions = options;
            for (String pass : group.split("\\+", -1)) {
                ablatedOptions = ablatedOptions.without(pass);
                new Pipeline(ablatedOptions).requirePass(pass);
            }
            ablations.put(group, ablatedOptions);
        }
        BenchmarkRunner runner = new BenchmarkRunner(
                cases,
                options,
                skipsCycles ? createRunOptions() : createRunOptions().withCycles(options.cpu()),
                pool);
        getOut().println(runner.formatMeasurements());
        peers.forEach(peer -> getOut().println(runner.compareWith(peer, peerLevel, getReservedRegisters())));
        if (!ablations.isEmpty()) {
            getOut().println(runner.runAblation(ablations));
        }
        runner.getFailures().forEach(failure -> getOut().println("FAIL " + failure));
        return runner.getFailures().isEmpty() ? 0 : Grader.FAILED;
    }
}
