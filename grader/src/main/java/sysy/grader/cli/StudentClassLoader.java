package sysy.grader.cli;

import java.io.IOException;
import java.io.PrintWriter;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Path;
import java.util.function.Supplier;
import sysy.grader.submission.CompiledSubmission;
import sysy.grader.submission.Implementation;
import sysy.grader.submission.Submission;
import sysy.grader.suite.KitDirectory;
import sysy.pipeline.Options;
import sysy.pipeline.Track;
import sysy.util.FileUtils;
import sysy.util.TempDirectory;

/** Runs the user's own back end inside this JVM, for the commands that test it and give no grade. */
final class StudentClassLoader {
    private StudentClassLoader() {}

    /**
     * Calls {@code action}. On the student track, first compiles the skeleton and makes it visible through the
     * context class loader.
     */
    static <T> T callWithStudentClasses(Options options, PrintWriter err, Supplier<T> action) {
        if (options.track() != Track.STUDENT) {
            return action.get();
        }
        // The pipeline finds a track through the thread's class loader, which new threads inherit.
        ClassLoader originalLoader = Thread.currentThread().getContextClassLoader();
        return FileUtils.callUnchecked(() -> {
            try (TempDirectory tempDirectory = TempDirectory.create();
                    URLClassLoader studentLoader = compileAndLoad(tempDirectory.path(), originalLoader, err)) {
                Thread.currentThread().setContextClassLoader(studentLoader);
                return action.get();
            } finally {
                Thread.currentThread().setContextClassLoader(originalLoader);
            }
        });
    }

    private static URLClassLoader compileAndLoad(Path directory, ClassLoader parent, PrintWriter err)
            throws IOException {
        CompiledSubmission compiled = CompiledSubmission.of(
                Submission.read(KitDirectory.locate().getSkeletonDirectory()),
                CompiledSubmission.writeApiJar(directory),
                directory);
        compiled.diagnostics().forEach(diagnostic -> err.println(diagnostic));
        Subcommand.require(
                compiled.implementations().stream().noneMatch(Implementation::isBroken),
                "the skeleton cannot run until that is fixed");
        CompiledSubmission.writeServiceFiles(compiled.implementations(), compiled.getClassLocation());
        return new URLClassLoader(new URL[] {compiled.getClassLocation().toUri().toURL()}, parent);
    }
}
