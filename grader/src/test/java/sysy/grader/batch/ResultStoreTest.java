package sysy.grader.batch;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static sysy.grader.testing.Fixtures.assertContains;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.function.Executable;
import org.junit.jupiter.api.io.TempDir;
import sysy.grader.grading.Grade;
import sysy.util.CommandException;
import sysy.util.FileUtils;

/** Tests the checks that keep stale or corrupt grades out of a batch's output directory. */
class ResultStoreTest {
    private static final ResultStore.BatchManifest MANIFEST =
            new ResultStore.BatchManifest(1, "terms", List.of(), "hidden", List.of("ann", "bo"));

    @TempDir
    Path directory;

    private ResultStore createStore(String storeName, String student, String sources) {
        ResultStore store = ResultStore.start(directory.resolve(storeName), MANIFEST);
        store.saveRecord(new ResultStore.SubmissionRecord(
                "terms", sources, new Grade(student, "1", "r", "none", "", List.of(), List.of(), List.of())));
        return store;
    }

    private static ResultStore merge(List<ResultStore> shards, Path outputDirectory) {
        return new ShardMerger(shards).mergeInto(outputDirectory).store();
    }

    private static void assertRefused(String cause, Executable action) {
        assertContains(assertThrows(CommandException.class, action).getMessage(), cause);
    }

    @Test
    void earlierGradeDoesNotReplaceMissingShardResult() {
        ResultStore earlier = createStore("grades", "bo", "old");
        ResultStore shard = createStore("shard", "ann", "new");
        assertRefused("no shard has graded bo", () -> merge(List.of(shard), earlier.getDirectory()));
        assertEquals(List.of(), ClassReport.write(merge(List.of(shard, earlier), earlier.getDirectory())));
    }

    @Test
    void rejectedMergeWritesNothing() {
        List<ResultStore> shards =
                List.of(createStore("a", "ann", "same"), createStore("b", "bo", "old"), createStore("c", "bo", "new"));
        assertRefused("different versions of bo", () -> merge(shards, directory.resolve("all")));
        assertFalse(Files.exists(directory.resolve("all")));
    }

    @Test
    void acceptsReencodedRecordAndRejectsMissingField() {
        ResultStore store = createStore("grades", "ann", "work");
        ResultStore.SubmissionRecord record = store.findCurrentRecord("ann").orElseThrow();
        Path file = store.getDirectory().resolve("records/ann.json");
        FileUtils.write(file, "\uFEFF" + FileUtils.readText(file).replace("\n", "\r\n"));
        assertEquals(record, store.findCurrentRecord("ann").orElseThrow());
        FileUtils.write(file, FileUtils.readText(file).replaceFirst("\"parts\".*", ""));
        assertRefused("ann.json is damaged", () -> store.findCurrentRecord("ann"));
    }

    @Test
    void rejectsOutputInSubmissionDirectory() {
        assertRefused("choose another --out", () -> BatchGrader.findSubmissions(directory, directory.resolve(".")));
    }
}
