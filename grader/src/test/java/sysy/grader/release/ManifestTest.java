package sysy.grader.release;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static sysy.grader.testing.Fixtures.KIT;
import static sysy.grader.testing.Fixtures.assertContains;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import sysy.grader.suite.KitDirectory;
import sysy.grader.testing.Fixtures;
import sysy.grader.testing.Fixtures.Outcome;
import sysy.util.FileUtils;

/** Releases a copy of the kit, without git, after changes that staff make on purpose or by mistake. */
class ManifestTest {
    private static final String SKELETON = "student-skeleton/src/main/java/sysy/student/";
    private static final String WORKED = "labs/tools/src/test/resources/worked/";
    private static final String OWN_SOLUTION = "package sysy.student.select;\nclass Mine {}\n";

    private KitDirectory kit;
    private Path output;

    @BeforeEach
    void copyKit(@TempDir Path root) {
        kit = Fixtures.createKit(
                root.resolve("kit"), "[parts.liveness]\nweight = 1\ncases = ['layout']\n", "public/layout/rare_branch");
        output = root.resolve("release");
        for (String path : List.of(
                "labs",
                "student-skeleton",
                "grader/src/main",
                "grader/pom.xml",
                "grader/release-manifest.txt",
                "test-cases/README.md",
                "pom.xml",
                ".mvn",
                ".gitignore",
                ".gitattributes")) {
            Path source = KIT.root().resolve(path);
            (Files.isDirectory(source) ? FileUtils.listFilesRecursively(source) : List.of(source))
                    .stream()
                            .filter(Files::exists)
                            .map(file -> FileUtils.getRelativeName(KIT.root(), file))
                            .filter(name -> !name.contains("/target/"))
                            .forEach(name -> FileUtils.write(
                                    kit.root().resolve(name),
                                    FileUtils.readBytes(KIT.root().resolve(name))));
        }
    }

    private String read(String name) {
        return FileUtils.readText(kit.root().resolve(name));
    }

    private void write(String name, String text) {
        FileUtils.write(kit.root().resolve(name), text);
    }

    private void assertRefused(String... expectedMessages) {
        Outcome outcome = Fixtures.runGrader(kit, "release", "--out", output);
        assertEquals(2, outcome.status(), outcome.text());
        assertContains(outcome.text(), expectedMessages);
        assertTrue(!Files.exists(output) || FileUtils.listChildren(output).isEmpty());
    }

    private static void assertSucceeded(Outcome outcome) {
        assertEquals(0, outcome.status(), outcome.text());
    }

    @Test
    void sampleSolutionFilesFailRelease() {
        List<String> names = List.of("select/Translation.java", "allocate/Round.java", "common/Jumps.java");
        names.forEach(name -> write(SKELETON + name, read(WORKED + name)));
        assertRefused(names.stream().map(name -> SKELETON + name + " is new").toArray(String[]::new));

        String manifest = read("grader/release-manifest.txt");
        assertContains(
                Fixtures.runGrader(kit, "release", "--update-manifest").text(),
                "lines of " + WORKED + names.getFirst());
        assertEquals(manifest, read("grader/release-manifest.txt"));
    }

    @Test
    void solutionInReleasedDirectoryFailsRelease() {
        List<String> newFiles = List.of(
                "student-skeleton/src/test/java/sysy/student/select/Mine.java",
                "student-skeleton/solution.txt",
                SKELETON + "select/Selector.java.save",
                "labs/lab4/examples/Mine.java",
                "labs/docs/Mine.md",
                "labs/framework/src/main/java/sysy/student/select/Mine.java",
                "grader/src/main/resources/Mine.txt");
        newFiles.forEach(name -> write(name, OWN_SOLUTION));
        write("labs/answers.patch", "+ int answer = 42;\n");
        write("labs/framework/src/main/java/sysy/Mine.java", "package sysy;\n@AutoService(Peephole.class)\n");
        List<String> editedFiles =
                List.of(SKELETON + "allocate/Spiller.java", "labs/lab4/README.md", "labs/docs/back-end.md");
        editedFiles.forEach(name -> write(name, read(name) + OWN_SOLUTION));

        assertRefused(newFiles.stream().map(name -> name + " is new").toArray(String[]::new));
        assertRefused(editedFiles.stream().map(name -> name + " is modified").toArray(String[]::new));
        assertRefused("labs/answers.patch is new", "sysy/Mine.java is new", "release --update-manifest");
    }

    @Test
    void detectsSampleSolutionInApprovedFile() {
        String code = read(WORKED + "allocate/Round.java").replaceFirst("package .*", "");
        write("labs/docs/back-end.md", read("labs/docs/back-end.md") + code);
        assertRefused("labs/docs/back-end.md holds", "allocate/Round.java");
    }

    @Test
    void backupsAreOmittedAndLineEndingsDoNotMatter() {
        List<String> backups = List.of("Selector.java~", "#Selector.java#", ".Selector.java.swp", "Selector.java.orig");
        backups.forEach(name -> write(SKELETON + "select/" + name, OWN_SOLUTION));
        for (String name : List.of(SKELETON + "select/Selector.java", "grader/release-manifest.txt")) {
            write(name, read(name).replace("\n", "\r\n"));
        }
        assertSucceeded(Fixtures.runGrader(kit, "release", "--out", output));
        backups.forEach(name -> assertFalse(Files.exists(output.resolve("student/" + SKELETON + "select/" + name))));
    }

    @Test
    void deliberateChangesAreReleasedOnceApproved() {
        String helper = SKELETON + "common/ParallelCopy.java";
        write(helper, read(WORKED + "common/ParallelCopy.java"));
        write("labs/lab4/README.md", read("labs/lab4/README.md") + "Due on Friday.\n");
        assertRefused(helper + " is modified");
        assertContains(
                Fixtures.runGrader(kit, "release", "--update-manifest").text(), helper + " holds", "--allow-solution");

        assertSucceeded(Fixtures.runGrader(kit, "release", "--update-manifest", "--allow-solution", helper));
        assertSucceeded(Fixtures.runGrader(kit, "release", "--out", output));
        assertEquals(read(helper), FileUtils.readText(output.resolve("student").resolve(helper)));
        assertContains(FileUtils.readText(output.resolve("student/labs/lab4/README.md")), "Due on Friday.");
    }

    @Test
    void rejectsOversizedClassroomBundle() {
        // Random bytes do not compress.
        byte[] padding = new byte[6 << 20];
        new Random(1).nextBytes(padding);
        write("test-cases/public/unused/large.sy", "int main() { return 0; }\n");
        write("test-cases/public/unused/large.out", "0\n");
        FileUtils.write(kit.root().resolve("test-cases/public/unused/large.in"), padding);
        assertRefused("Classroom 50 refuses more than 10 MiB");

        assertSucceeded(Fixtures.runGrader(kit, "release", "--out", output, "--no-classroom50"));
        assertEquals(
                List.of(output.resolve("gradescope.zip"), output.resolve("student")), FileUtils.listChildren(output));
    }
}
