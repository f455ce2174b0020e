package sysy.grader.release;

import static sysy.grader.testing.Fixtures.KIT;
import static sysy.grader.testing.Fixtures.assertContains;

import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import sysy.grader.rubric.Rubric;
import sysy.util.FileUtils;

class AutograderScriptTest {
    @Test
    void timeoutFollowsSubmissionSeconds(@TempDir Path directory) {
        String text = FileUtils.readText(KIT.getRubricFile())
                .replaceFirst("submission-seconds = \\d+", "submission-seconds = 2000");
        Rubric rubric = Rubric.read(FileUtils.write(directory.resolve("rubric.toml"), text));
        assertContains(
                new String(Release.createAutograderScript(rubric), StandardCharsets.UTF_8), "--kill-after=5 2100 java");
    }
}
