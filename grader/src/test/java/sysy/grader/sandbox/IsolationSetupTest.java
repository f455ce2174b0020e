package sysy.grader.sandbox;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assumptions.assumeTrue;
import static sysy.grader.testing.Fixtures.assertContains;

import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import sysy.grader.suite.KitDirectory;
import sysy.grader.testing.Fixtures;
import sysy.util.FileUtils;
import sysy.util.Subprocess;

/** Tests the error messages for a sandbox that cannot start, and the system call numbers of the seccomp filter. */
@EnabledOnOs(OS.LINUX)
class IsolationSetupTest {
    private static final String BWRAP_ERROR = "bwrap: setting up uid map: Permission denied";
    private static final String LAUNCHER_ERROR = "cannot install the seccomp filter: Invalid argument";

    @TempDir
    Path directory;

    /** Runs the grader with a PATH on which both bwrap and perl fail, and returns its error message. */
    private String runWithFailingTools(String subcommand, String... options) {
        Map.of("bwrap", BWRAP_ERROR, "perl", LAUNCHER_ERROR)
                .forEach((name, error) -> FileUtils.setPermissions(
                        FileUtils.write(
                                directory.resolve("bin/" + name), "#!/bin/sh\necho '" + error + "' >&2\nexit 1\n"),
                        "rwxr-xr-x"));
        KitDirectory kit = Fixtures.createKit(
                directory.resolve("kit"), Fixtures.createAllPartsText(), "public/allocation/swap_cycle");
        Path submissions = directory.resolve("class");
        Fixtures.writeFiles(submissions.resolve("student"), Fixtures.readTextbookFiles("SpillEverywhere"));
        List<String> command = new ArrayList<>(List.of("env", "PATH=" + directory.resolve("bin")));
        command.addAll(
                Fixtures.createGraderCommand(kit, subcommand, submissions, "--out", directory.resolve("results")));
        command.addAll(List.of(options));
        Subprocess result = Subprocess.run(command, new byte[0], Duration.ofMinutes(2));
        assertEquals(2, result.getStatus(), result.getErrorOutput());
        return result.getErrorOutput();
    }

    @Test
    void blockedBubblewrapIsReportedWithItsErrorAndFix() {
        for (String message :
                List.of(runWithFailingTools("grade", "--isolation", "bubblewrap"), runWithFailingTools("batch"))) {
            assertContains(message, "installed but blocked", BWRAP_ERROR, "apparmor_restrict_unprivileged_userns=0");
            assertFalse(message.contains("apt-get install bubblewrap"), message);
        }
    }

    @Test
    void rootIsRefusedIfFilterCannotBeInstalled() {
        assumeTrue(System.getProperty("user.name").equals("root"), "user isolation needs root");
        assertContains(runWithFailingTools("grade"), LAUNCHER_ERROR);
        assertContains(runWithFailingTools("grade", "--isolation", "user"), LAUNCHER_ERROR);
    }

    @ParameterizedTest
    @CsvSource({"X86_64, x86_64-linux-gnu-gcc", "AARCH64, aarch64-linux-gnu-gcc"})
    void numbersMatchKernelHeaders(Architecture architecture, String compiler) {
        assumeTrue(Subprocess.findExecutable(compiler).isPresent(), compiler + " is not installed");
        StringBuilder source = new StringBuilder("#include <asm/unistd.h>\n#include <linux/audit.h>\n");
        source.append("_Static_assert(AUDIT_ARCH_%s == %#x, \"audit code\");\n"
                .formatted(architecture, architecture.getAuditCode()));
        for (Syscall syscall : Syscall.values()) {
            String macro = "__NR_" + syscall.name().toLowerCase(Locale.ROOT);
            int number = syscall.getNumber(architecture);
            source.append(number == Syscall.ABSENT ? "#ifdef " + macro : "#if " + macro + " != " + number)
                    .append("\n#error " + macro + "\n#endif\n");
        }
        Subprocess result = Subprocess.run(
                List.of(compiler, "-fsyntax-only", "-x", "c", "-"),
                source.toString().getBytes(StandardCharsets.UTF_8),
                Duration.ofMinutes(1));
        assertEquals(0, result.getStatus(), result.getErrorOutput());
    }
}
