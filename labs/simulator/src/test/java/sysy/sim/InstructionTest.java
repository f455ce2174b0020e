package sysy.sim;

import static org.junit.jupiter.api.Assertions.assertEquals;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Random;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import sysy.aarch64.Effect;
import sysy.aarch64.Label;
import sysy.aarch64.Opcode;
import sysy.aarch64.Syntax;
import sysy.sim.jit.Dispatcher.Policy;
import sysy.sim.uop.Poison;

/**
 * Differential test against qemu of every opcode, in several operand forms, on boundary and random values.
 * GNU as must also accept every form that the instruction table does. {@code -Dsim.seed=N} sets the random
 * seed.
 */
class InstructionTest {
    private static final long SEED = Long.getLong("sim.seed", 1);
    private static final int FORMS_PER_OPCODE = 8;
    private static final int TRIALS_PER_FORM = 12;
    private static final int SAMPLE_WORDS = 1 << 12;

    /** The harness itself depends on the first three, and {@link ControlTest} has the rest. */
    private static final Set<Opcode> EXCLUDED_OPCODES =
            EnumSet.of(Opcode.BL, Opcode.RET, Opcode.ADRP, Opcode.ADR, Opcode.BR, Opcode.BRK);

    /**
     * Boundary values of bytes, halfwords, words, floats and the high words of doubles, and the poison
     * markers.
     */
    private static final int[] BOUNDARY_VALUES = {
        0,
        0,
        0,
        1,
        -1,
        -1,
        2,
        31,
        32,
        64,
        -32,
        0x7f,
        0x80,
        0x8000,
        0x7fff7fff,
        0x80008000,
        0x80808080,
        Integer.MAX_VALUE,
        Integer.MIN_VALUE,
        Integer.MIN_VALUE,
        0x3f800000,
        0xbfc00000,
        0x4f000000,
        0xcf000000,
        0x4f800000,
        0x5f000000,
        0x7f7fffff,
        0x00800000,
        0x7f800000,
        0xff800000,
        0x7fc00000,
        0x7f800001,
        0xffc12345,
        0x3ff00000,
        0x41e00000,
        0x43e00000,
        0x7ff00000,
        0xfff80000,
        Poison.MARK,
        Poison.MARK + 1,
        Poison.MARK + 2,
        Poison.MARK + 3
    };

    /**
     * The first list observes every NZCV flag. The others exercise comparisons that are evaluated at their
     * use, without materializing the flags.
     */
    private static final List<List<String>> CONDITIONS =
            List.of(List.of("mi", "eq", "hs", "vs"), List.of("ne", "lo", "gt", "hi"), List.of("eq", "ne", "mi", "pl"));

    @Test
    void everyInstructionAgreesWithQemu(@TempDir Path directory) throws IOException, InterruptedException {
        Random random = new Random(SEED);
        RandomInstructions instructions = new RandomInstructions(random);
        List<String> forms = new ArrayList<>();
        StringBuilder body = new StringBuilder();
        for (Opcode opcode : EnumSet.complementOf(EnumSet.copyOf(EXCLUDED_OPCODES))) {
            for (int i = 0; i < FORMS_PER_OPCODE && !opcode.has(Effect.PSEUDO); i++) {
                String label = ".L" + forms.size();
                String form = Syntax.print(opcode, instructions.generateOperands(opcode, new Label(label)));
                forms.add(form);
                body.append(
                        generateTrial(form, label, CONDITIONS.get(i % CONDITIONS.size()), opcode.has(Effect.STORES)));
            }
        }
        String assembly = Files.readString(Path.of("src/test/resources/harness.s"))
                .replace("// TRIALS", body)
                .replace("// SAMPLES", generateSamples(random));
        List<String> expected =
                new Native(directory).run(assembly, "").output().lines().toList();
        assertEquals(forms.size() * TRIALS_PER_FORM, expected.size());
        Executable executable = Run.assemble(assembly);
        for (Policy policy : List.of(Run.INTERPRETED, Run.COMPILED)) {
            Run run = Run.withPolicy(policy, executable, "", RunOptions.DEFAULT);
            assertEquals(0, run.getExitCode());
            List<String> actual = run.output().lines().toList();
            for (int i = 0; i < actual.size(); i++) {
                assertEquals(
                        expected.get(i),
                        actual.get(i),
                        "seed " + SEED + ", " + policy + ": " + forms.get(i / TRIALS_PER_FORM));
            }

            assertEquals(expected.size(), actual.size());
        }
    }

    /** Returns the test loop for {@code form}. A taken branch is observable because it skips an increment of x0. */
    private static String generateTrial(String form, String label, List<String> conditions, boolean stores) {
        StringBuilder text = new StringBuilder("mov w20, #" + TRIALS_PER_FORM + "\n" + label + "_again:\nbl prepare\n");
        text.append("cmp x4, x5\n").append(form).append('\n');
        if (form.contains(label)) {
            text.append("add x0, x0, #1\n").append(label).append(":\n");
        }
        for (int i = 0; i < conditions.size(); i++) {
            text.append("cset w")
                    .append(4 + i)
                    .append(", ")
                    .append(conditions.get(i))
                    .append('\n');
        }
        return text + (stores ? "bl digest\n" : "") + "add w7, w7, w8, lsl #1\nbl show\nsubs w20, w20, #1\nb.ne "
                + label + "_again\n";
    }

    /** Pairs of words sometimes repeat, so that registers are sometimes equal. */
    private static String generateSamples(Random random) {
        int[] words = new int[SAMPLE_WORDS + 64];
        StringBuilder text = new StringBuilder();
        for (int i = 0; i < words.length; i += 2) {
            boolean repeats = i > 0 && random.nextInt(5) == 0;
            for (int j = i; j < i + 2; j++) {
                words[j] = repeats
                        ? words[j - 2]
                        : random.nextBoolean()
                                ? BOUNDARY_VALUES[random.nextInt(BOUNDARY_VALUES.length)]
                                : random.nextInt();
                text.append(".word ").append(words[j]).append('\n');
            }
        }
        return text.toString();
    }
}
