package sysy.bench;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static sysy.grader.testing.Fixtures.KIT;

import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import sysy.grader.testing.Fixtures;

/** Runs valid programs that expose unsound transformations. The expected results come from gcc. */
class MiscompilesTest {
    private static final Path PROGRAMS = Path.of("src/test/resources/miscompiles");

    @Test
    void loopPassesAllowForWrapAround() {
        assertAllPass("wrapping", "-O2");
    }

    @ParameterizedTest
    @ValueSource(strings = {"-O1", "-O2"})
    void noPassLoadsAnUnwrittenElement(String level) {
        assertAllPass("unwritten", level);
    }

    @ParameterizedTest
    @ValueSource(strings = {"-O0", "-O1", "-O2"})
    void irPreservesSemanticsUnderLlvm(String level) {
        Fixtures.requireTools(Toolchain.OPT, Toolchain.LLC, Toolchain.GCC, Toolchain.QEMU);
        assertAllPass("llvm", level, "--engine=llvm");
        assertAllPass("unwritten", level, "--engine=llvm");
    }

    private static void assertAllPass(String directory, String level) {
        assertAllPass(directory, level, "--engine=simulator");
    }

    private static void assertAllPass(String directory, String level, String engine) {
        Fixtures.Outcome outcome = Fixtures.runGrader(
                KIT, "check", level, engine, "--verify-each", "--fuel=1000000", PROGRAMS.resolve(directory));
        assertEquals(0, outcome.status(), outcome.text());
    }
}
