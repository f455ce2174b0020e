package sysy.fuzz;

import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import sysy.driver.ShellQuoting;
import sysy.pipeline.Options;
import sysy.pipeline.Pipeline;
import sysy.util.TextFormat;

/** A fuzz case that failed under {@code configuration}, with its {@code number} in the {@link SeedSequence}. */
record FailingProgram(int number, FuzzCase fuzzCase, Configuration configuration, Failure failure) {
    /** Returns the smallest case that {@link Reducer} finds with the same kind of failure. */
    FailingProgram reduce(Duration timeout) {
        if (!failure.isReducible()) {
            return this;
        }
        CompileAndRun runner = new CompileAndRun(configuration.options(), timeout);
        FuzzCase smallest = Reducer.reduce(
                fuzzCase,
                candidate -> runner.run(candidate)
                        .filter(candidateFailure -> candidateFailure.kind().equals(failure.kind()))
                        .isPresent());
        return new FailingProgram(
                number, smallest, configuration, runner.run(smallest).orElse(failure));
    }

    /** Saves the case as {@code name}, and returns the failure's description and the command that reproduces it. */
    String saveAndDescribe(Path outputDirectory, String name, Duration timeout) {
        Path file = fuzzCase.save(outputDirectory, name);
        List<String> suspects = failure.kind().equals(Failure.WRONG_RESULT) ? findSuspectPasses(timeout) : List.of();
        String details = failure.description() + "\n"
                + (suspects.isEmpty() ? "" : "It passes without any one of: " + String.join(", ", suspects) + "\n")
                + "Replay ("
                + TextFormat.formatCount(fuzzCase.generated().program().lines().count(), "line") + "): grader check "
                + configuration + " " + ShellQuoting.formatCommand(List.of(file.toString()));
        return "FAIL program " + number + "\n" + details.indent(4).stripTrailing();
    }

    /** Returns each pass that makes the case pass when it alone is disabled. */
    private List<String> findSuspectPasses(Duration timeout) {
        Options options = configuration.options();
        // Disabling a required pass also fails, so such a pass is never listed.
        return new Pipeline(options)
                .passes().stream()
                        .filter(pass -> new CompileAndRun(options.without(pass), timeout)
                                .run(fuzzCase)
                                .isEmpty())
                        .toList();
    }
}
