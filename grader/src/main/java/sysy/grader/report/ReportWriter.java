package sysy.grader.report;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import sysy.grader.grading.Grade;
import sysy.util.FileUtils;

/** Writes the report files of one grade. All except the {@link #getStaffReportFile} may be shown to the student. */
public record ReportWriter(Path directory) {
    /** The subdirectory for per-case pages. */
    public static final String CASES_DIRECTORY = "cases";

    private static final Pattern CASE_PAGE = Pattern.compile(".*\\.(diff|explorer)\\.html");

    public Path getResultsFile() {
        return directory.resolve("results.json");
    }

    public Path getReportFile() {
        return directory.resolve("report.html");
    }

    public Path getStaffReportFile() {
        return directory.resolve("staff-only.html");
    }

    private Path getJUnitFile() {
        return directory.resolve("junit.xml");
    }

    /** Deletes the reports of a previous grade, and writes a placeholder {@code results.json}. */
    public void clear() {
        FileUtils.write(getResultsFile(), Gradescope.printUnfinished());
        List<Path> stale = new ArrayList<>(List.of(getReportFile(), getStaffReportFile(), getJUnitFile()));
        if (Files.isDirectory(directory.resolve(CASES_DIRECTORY))) {
            FileUtils.listChildren(directory.resolve(CASES_DIRECTORY)).stream()
                    .filter(file -> CASE_PAGE.matcher(file.toString()).matches())
                    .forEach(stale::add);
        }
        stale.forEach(file -> FileUtils.callUnchecked(() -> Files.deleteIfExists(file)));
    }

    public void write(Grade grade, String hiddenVisibility, ReportLinks links) {
        Grade studentGrade = grade.forStudent();
        FileUtils.write(getReportFile(), HtmlReport.print(studentGrade, links));
        FileUtils.write(getJUnitFile(), JUnitXml.print(studentGrade));
        FileUtils.write(getResultsFile(), Gradescope.print(studentGrade, hiddenVisibility));
    }

    /** Writes the staff report, which includes the details of the hidden cases, to {@code file}. */
    public static void writeForStaff(Grade grade, ReportLinks links, Path file) {
        FileUtils.write(file, HtmlReport.print(grade, links));
    }
}
