package sysy.grader.cli;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static sysy.grader.testing.Fixtures.assertContains;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import sysy.driver.ShellQuoting;
import sysy.grader.report.ReportWriter;
import sysy.grader.suite.KitDirectory;
import sysy.grader.testing.Fixtures;
import sysy.util.FileUtils;

/** Tests the case pages and reproduction commands that a report provides for public cases. */
class CasePageWriterTest {
    @TempDir
    Path directory;

    @Test
    void writesWorstCasePagesAndReproCommands() {
        Map<String, String> files = Fixtures.readTextbookFiles("PolettoSarkar", "SpillEverywhere");
        files.computeIfPresent(
                "PolettoSarkar.java",
                (name, text) -> text.replace(
                        "SpillEverywhere spiller = new",
                        "assert !function.name().endsWith(\"digit_sum\"); SpillEverywhere spiller = new"));
        KitDirectory kit = Fixtures.createKit(
                directory.resolve("kit"),
                "[parts.allocate]\nweight = 1\ncases = ['allocation']\nregisters = [6]\ncost = { spills = 1, instructions = 1 }\n",
                "public/allocation/live_across_call",
                "public/allocation/idle_in_hot_loop",
                "hidden/allocation/filter_taps");
        Fixtures.writeFiles(kit.getSkeletonDirectory(), files);
        ReportWriter reports = GradeJob.createDefaultReportWriter(kit);
        Path stale = FileUtils.write(reports.directory().resolve("cases/earlier.diff.html"), "");

        Fixtures.Outcome outcome = Fixtures.runGrader(kit, "grade");

        assertEquals(1, outcome.status());
        assertContains(
                outcome.text(),
                "Replay: labs/bin/sysyc --track student -O1 --plain-calls --cpu cortex-a55 --regs 6 --regalloc PolettoSarkar --stop-after allocate --run ",
                "/live_across_call/allocate.mir < test-cases/public/allocation/live_across_call.in");
        assertFalse(Files.exists(stale));
        List<String> links = Pattern.compile("href=\"(cases/[^\"]*)\"")
                .matcher(FileUtils.readText(reports.getReportFile()))
                .results()
                .map(match -> match.group(1))
                .toList();
        assertContains(links.toString(), "idle_in_hot_loop-6-registers.diff.html");
        assertEquals(
                links.stream().map(reports.directory()::resolve).sorted().toList(),
                FileUtils.listChildren(reports.directory().resolve("cases")));
        assertFalse(links.toString().contains("filter_taps"));

        Path submission = Fixtures.writeFiles(directory.resolve("ann lee"), files);
        String arguments =
                ShellQuoting.formatCommand(List.of(submission.toString())) + " --task allocate --case live_across_call";
        assertContains(
                Fixtures.runGrader(kit, "grade", submission, "--isolation", "none")
                        .text(),
                "Replay: labs/bin/grader diff " + arguments,
                "again: labs/bin/grader grade " + arguments);
    }
}
