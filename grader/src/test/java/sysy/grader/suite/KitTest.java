package sysy.grader.suite;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNotEquals;

import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import sysy.grader.testing.Fixtures;
import sysy.util.FileUtils;

class KitTest {
    @Test
    void fingerprintCoversCasesAndIgnoresOtherFiles(@TempDir Path directory) {
        KitDirectory kit = Fixtures.createKit(directory, "", "public/allocation/swap_cycle");
        String clean = kit.computeFingerprint();
        Path cases = Fixtures.writeFiles(
                kit.getCasesDirectory(false).resolve("allocation"),
                Map.of(".DS_Store", "", "._swap_cycle.sy", "", "swap_cycle.sy~", ""));
        assertEquals(clean, kit.computeFingerprint());
        FileUtils.write(cases.resolve("swap_cycle.in"), "1");
        assertNotEquals(clean, kit.computeFingerprint());
    }
}
