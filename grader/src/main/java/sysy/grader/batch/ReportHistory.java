package sysy.grader.batch;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Optional;
import java.util.stream.Stream;
import sysy.grader.report.Gradescope;
import sysy.grader.report.ReportWriter;
import sysy.util.CommandException;
import sysy.util.FileUtils;
import sysy.util.TextFormat;

/** Archives the reports in an output directory before {@code grader grade --out} overwrites them. */
public final class ReportHistory {
    private ReportHistory() {}

    /**
     * Copies the reports in {@code outputDirectory} to {@code history/N} below it. Fails with a {@link CommandException} if
     * the directory belongs to a batch.
     *
     * @return the directory that holds the copy, unless there was no grade to keep
     */
    public static Optional<Path> archive(Path outputDirectory) {
        if (!Files.isDirectory(outputDirectory)) {
            return Optional.empty();
        }
        requireOutsideBatch(outputDirectory);
        ReportWriter reports = new ReportWriter(outputDirectory);
        if (!Files.isRegularFile(reports.getResultsFile())
                || Gradescope.isPlaceholder(FileUtils.readText(reports.getResultsFile()))) {
            return Optional.empty();
        }
        int index = 1;
        while (Files.exists(getArchiveDirectory(outputDirectory, index))) {
            index++;
        }
        Path latest = getArchiveDirectory(outputDirectory, index - 1);
        Path entry = getArchiveDirectory(outputDirectory, index);
        if (listFiles(reports).allMatch(file -> hasCopy(file, latest))) {
            return Optional.of(latest);
        }
        listFiles(reports)
                .forEach(file -> FileUtils.write(entry.resolve(file.getFileName()), FileUtils.readBytes(file)));
        return Optional.of(entry);
    }

    private static void requireOutsideBatch(Path outputDirectory) {
        Path directory = FileUtils.callUnchecked(outputDirectory::toRealPath);
        boolean isFeedback = directory.getNameCount() >= 2
                && directory.getName(directory.getNameCount() - 2).toString().equals("feedback")
                && ResultStore.isBatchDirectory(directory.resolve("../..").normalize());
        if (isFeedback || ResultStore.isBatchDirectory(directory)) {
            throw new CommandException(outputDirectory + " holds the results of a batch. Regrade a student with"
                    + " grader batch, or choose another --out");
        }
    }

    private static Stream<Path> listFiles(ReportWriter reports) {
        return Stream.of(
                        reports.getResultsFile(),
                        reports.getReportFile(),
                        reports.getStaffReportFile(),
                        reports.directory().resolve("junit.xml"))
                .filter(Files::isRegularFile);
    }

    private static boolean hasCopy(Path file, Path directory) {
        Path copy = directory.resolve(file.getFileName());
        return Files.isRegularFile(copy) && Arrays.equals(FileUtils.readBytes(file), FileUtils.readBytes(copy));
    }

    private static Path getArchiveDirectory(Path outputDirectory, int index) {
        return outputDirectory.resolve("history").resolve(TextFormat.format("%04d", index));
    }
}
