package sysy.grader.cli;

import java.nio.file.Path;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;
import sysy.grader.rubric.Rubric;
import sysy.grader.suite.KitDirectory;

/** A subcommand that works with the kit's cases and a rubric. */
abstract class GradingCommand extends Subcommand {
    @Option(
            names = "--rubric",
            paramLabel = "FILE",
            order = 98,
            description = "The scoring rules; grader/rubric.toml by default.")
    private @Nullable Path rubricFile;

    abstract int run(KitDirectory kit, Rubric rubric);

    @Override
    public Integer call() {
        KitDirectory kit = KitDirectory.locate();
        return run(kit, Rubric.read(getRubricFile(kit)));
    }

    Path getRubricFile(KitDirectory kit) {
        return rubricFile == null ? kit.getRubricFile() : rubricFile;
    }
}
