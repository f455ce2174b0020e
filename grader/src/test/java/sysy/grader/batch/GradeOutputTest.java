package sysy.grader.batch;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static sysy.grader.testing.Fixtures.assertContains;

import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import sysy.grader.suite.KitDirectory;
import sysy.grader.testing.Fixtures;
import sysy.grader.util.Json;
import sysy.util.FileUtils;
import tools.jackson.databind.JsonNode;

/** Tests that {@code grader grade} preserves the results of earlier runs. */
class GradeOutputTest {
    @TempDir
    Path root;

    private KitDirectory kit;
    private Path solved;
    private Path empty;

    @BeforeEach
    void writeSubmissions() {
        kit = Fixtures.createKit(
                root.resolve("kit"),
                "[parts.liveness]\nweight = 1\ncases = ['allocation']\n",
                "public/allocation/swap_cycle");
        solved = Fixtures.writeFiles(root.resolve("ann"), Fixtures.readTextbookFiles("RoundRobinLiveness"));
        empty = Fixtures.writeFiles(root.resolve("class/bo"), Map.of("notes.txt", ""));
    }

    private Fixtures.Outcome runGrade(Path submission, Path output) {
        return Fixtures.runGrader(kit, "grade", submission, "--out", output, "--isolation=none", "--pages=0");
    }

    private static double readScore(Path directory) {
        return Json.read(directory.resolve("results.json"), JsonNode.class)
                .get("score")
                .asDouble();
    }

    @Test
    void earlierReportsAreArchived() {
        Path output = root.resolve("reports");
        runGrade(solved, output);
        assertEquals(2, runGrade(root.resolve("misspelled"), output).status());
        runGrade(empty, output);
        assertEquals(0, readScore(output));
        assertEquals(List.of(output.resolve("history/0001")), FileUtils.listChildren(output.resolve("history")));
        assertEquals(100, readScore(output.resolve("history/0001")));
    }

    @Test
    void rejectsBatchOutputDirectories() {
        Path output = root.resolve("grades");
        Fixtures.runGrader(kit, "batch", root.resolve("class"), "--out", output, "--trust");
        for (Path directory : List.of(output, output.resolve("feedback/bo"))) {
            assertContains(runGrade(solved, directory).text(), "holds the results of a batch");
        }
        assertEquals(0, readScore(output.resolve("feedback/bo")));
    }

    @Test
    void resultsPassOnTheTimesOfUngradedSubmissions() {
        FileUtils.write(
                kit.getRubricFile(),
                FileUtils.readText(kit.getRubricFile()).replace("submissions-per-day = 0", "submissions-per-day = 1"));
        Path metadata = FileUtils.write(root.resolve("metadata.json"), """
                {"created_at": "2027-03-02T10:00:00Z", "previous_submissions": [
                  {"submission_time": "2027-03-02T09:00:00Z", "score": 0, "results": {"extra_data": {"ungraded": true}}}]}
                """);
        for (Path submission : List.of(empty, root.resolve("misspelled"))) {
            Path output = root.resolve("results of " + submission.getFileName());
            Fixtures.runGrader(kit, "grade", submission, "--out", output, "--isolation=none", "--metadata", metadata);
            assertContains(FileUtils.readText(output.resolve("results.json")), "2027-03-02T09:00Z");
        }
    }
}
