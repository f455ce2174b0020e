package sysy.grader.cli;

import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.InvalidPathException;
import java.util.Arrays;
import java.util.Objects;
import java.util.stream.Stream;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import sysy.grader.suite.KitDirectory;
import sysy.pipeline.OptionException;
import sysy.source.InputException;
import sysy.util.CommandException;
import sysy.util.FileUtils;
import sysy.util.TextFormat;

/** The entry point, and the one place that turns failures into messages and exit statuses. */
@Command(
        name = "grader",
        mixinStandardHelpOptions = true,
        scope = CommandLine.ScopeType.INHERIT,
        usageHelpWidth = 100,
        sortOptions = false,
        abbreviateSynopsis = true,
        versionProvider = Grader.Version.class,
        description = "Grades Lab 4, and tests and measures the compiler.",
        footer = "%nExit status: 0; 1 if a test failed; 2 for wrong usage or set-up; 70 for a fault in the grader.",
        subcommands = {
            GradeCommand.class,
            DiffCommand.class,
            PackCommand.class,
            BatchCommand.class,
            MergeCommand.class,
            ReleaseCommand.class,
            CheckCommand.class,
            BenchCommand.class,
            FuzzCommand.class
        })
public final class Grader {
    static final int FAILED = 1;
    static final int USAGE_ERROR = 2;
    static final int INTERNAL_ERROR = 70;

    private Grader() {}

    /** Provides the text of {@code --version}. */
    static final class Version implements CommandLine.IVersionProvider {
        @Override
        public String[] getVersion() {
            return new String[] {"grader " + KitDirectory.readVersion()};
        }
    }

    public static void main(String[] arguments) {
        System.exit(run(createWriter(FileDescriptor.out), createWriter(FileDescriptor.err), arguments));
    }

    private static PrintWriter createWriter(FileDescriptor stream) {
        return new PrintWriter(new FileOutputStream(stream), true, StandardCharsets.UTF_8);
    }

    /** Runs one command line and returns its exit status. */
    public static int run(PrintWriter out, PrintWriter err, String... arguments) {
        try {
            Stream.concat(Arrays.stream(arguments), Stream.of(System.getProperty("user.dir")))
                    .forEach(FileUtils::requireDecodableName);
        } catch (CommandException e) {
            return reportFailure(e, err);
        }
        int status = new CommandLine(new Grader())
                .setOut(out)
                .setErr(err)
                .setExpandAtFiles(false)
                .setOverwrittenOptionsAllowed(true)
                .setCaseInsensitiveEnumValuesAllowed(true)
                .setExecutionExceptionHandler((failure, line, parsed) -> reportFailure(failure, err))
                .execute(arguments);
        out.flush();
        err.flush();
        return status;
    }

    private static int reportFailure(Exception failure, PrintWriter err) {
        if (failure instanceof CommandException
                || failure instanceof OptionException
                || failure instanceof InputException) {
            err.println("grader: " + failure.getMessage());
            return USAGE_ERROR;
        }
        if (failure instanceof UncheckedIOException unchecked) {
            IOException cause = Objects.requireNonNull(unchecked.getCause());
            err.println(
                    "grader: " + cause.getMessage() + " (" + cause.getClass().getSimpleName() + ")");
            return USAGE_ERROR;
        }
        if (failure instanceof InvalidPathException invalid) {
            err.println("grader: '" + TextFormat.sanitize(invalid.getInput(), 500) + "' cannot be a file name here");
            return USAGE_ERROR;
        }
        err.println("grader: internal error");
        failure.printStackTrace(err);
        return INTERNAL_ERROR;
    }
}
