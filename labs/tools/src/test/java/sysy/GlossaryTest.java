package sysy;

import static org.junit.jupiter.api.Assertions.assertEquals;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import sysy.pipeline.Options;
import sysy.pipeline.Pipeline;
import sysy.pipeline.Track;

class GlossaryTest {
    @Test
    void glossaryListsEveryPassWithItsTitle() throws IOException {
        Pipeline pipeline = new Pipeline(Options.of(Track.REFERENCE, 2));
        List<String> expected = pipeline.passes().stream()
                .filter(pass -> !pass.contains("."))
                .sorted()
                .map(pass -> "| `" + pass + "` | " + pipeline.getTitle(pass) + " |")
                .toList();
        List<String> lines = Files.readAllLines(Path.of(System.getProperty("kit.root"), "labs/docs/glossary.md"));
        assertEquals(expected, lines.subList(lines.indexOf("| pass | title |") + 2, lines.size()));
    }
}
