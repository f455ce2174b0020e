package sysy.grader.cli;

import java.io.PrintWriter;
import java.util.Objects;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Option;
import sysy.util.CommandException;

/** The base class of all subcommands: provides the output streams and the thread count. */
abstract class Subcommand implements Callable<Integer> {
    @CommandLine.Spec
    private CommandLine.Model.@Nullable CommandSpec spec;

    @Option(
            names = {"-j", "--jobs"},
            paramLabel = "N",
            order = 99,
            description = "How many cores to use; all by default.")
    private int jobCount = Runtime.getRuntime().availableProcessors();

    CommandLine.Model.CommandSpec getSpec() {
        return Objects.requireNonNull(spec);
    }

    PrintWriter getOut() {
        return getSpec().commandLine().getOut();
    }

    PrintWriter getErr() {
        return getSpec().commandLine().getErr();
    }

    int getJobCount() {
        require(jobCount >= 1, "--jobs must be at least 1");
        return jobCount;
    }

    static void require(boolean condition, String message) {
        if (!condition) {
            throw new CommandException(message);
        }
    }
}
