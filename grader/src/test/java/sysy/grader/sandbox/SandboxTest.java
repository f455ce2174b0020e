package sysy.grader.sandbox;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNotEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Assumptions;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import sysy.grader.submission.CompiledSubmission;
import sysy.grader.util.Archives;
import sysy.pipeline.Pipeline;
import sysy.util.FileUtils;
import sysy.util.Subprocess;

/** Tests the file access of a worker that evades the dependency rules, on files that the test creates. */
class SandboxTest {
    @TempDir
    Path directory;

    private static int run(Sandbox sandbox, List<Path> readable, String... command) {
        return Subprocess.run(sandbox.wrapCommand(List.of(command), readable), new byte[0], Duration.ofMinutes(1))
                .getStatus();
    }

    @ParameterizedTest
    @EnumSource(names = {"BUBBLEWRAP", "USER"})
    void sandboxHidesGraderFilesAndDeniesWrites(Sandbox sandbox) {
        Assumptions.assumeTrue(sandbox.isAvailable(), sandbox + " does not work here");
        FileUtils.setPermissions(directory, "rwxr-xr-x");
        Path readableFile = FileUtils.write(directory.resolve("given/file"), "");
        Path secret = FileUtils.write(directory.resolve("hidden/case.out"), "");
        FileUtils.setPermissions(secret.getParent(), "rwx------");
        List<Path> readable = List.of(Path.of("/bin/sh"), readableFile.getParent());
        assertEquals(0, run(sandbox, readable, "/bin/sh", "-c", ": <" + readableFile));
        assertNotEquals(0, run(sandbox, readable, "/bin/sh", "-c", ": <" + secret));
        assertNotEquals(0, run(sandbox, readable, "/bin/sh", "-c", ": >" + readableFile));
        assertEquals(
                sandbox == Sandbox.USER ? List.of(readableFile) : List.of(),
                sandbox.findReadablePaths(List.of(readableFile, secret)));
    }

    @Test
    void workerClassPathContainsOnlyFramework() {
        Set<String> names = Archives.read(List.of(CompiledSubmission.writeApiJar(directory)), name -> true)
                .keySet();
        Set<String> framework = Archives.read(List.of(Archives.getCodeSource(Pipeline.class)), name -> true)
                .keySet();
        assertTrue(names.contains("sysy/task/RegisterAllocator.class"));
        assertEquals(
                List.of(),
                names.stream()
                        .filter(name -> name.matches("sysy/(?!grader/worker/).*")
                                ? !framework.contains(name)
                                : name.startsWith("META-INF/"))
                        .toList());
    }
}
