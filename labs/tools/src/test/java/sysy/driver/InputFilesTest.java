package sysy.driver;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_16;
import static java.nio.charset.StandardCharsets.UTF_16LE;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Tests every input format of sysyc with different encodings, line endings and random mutations. */
class InputFilesTest {
    private static final int MUTANT_COUNT = Integer.getInteger("mutants", 100);
    private static final long SEED = Long.getLong("seed", 1);
    private static final String INPUT = "5 1 2 3 4 5 2.5";
    private static final String PROGRAM = """
            const float SCALE[2] = {0.5, 0x1p3};
            int data[2][8] = {{1, 2}, 3};
            float mix(int n, int a[], float x, int b, int c, int d, int e, int f, int g, int h) {
              if (n < 1 || !x) return h;
              return mix(n - 1, a, x * SCALE[n % 2], c, d, e, f, g, h, a[n]) / x;
            }
            int main() {
              int n = getarray(data[1]), i = 0, local[20] = {n};
              while (i < n) {
                if (data[1][i] > 2) local[i] = data[1][i] / 7; // a comment
                else { i = i + 2; continue; }
                i = i + 1;
              }
              putf("%d %f\\n", local[n - 1], mix(n, local, getfloat(), 1, 2, 3, 4, 5, 6, 70000));
              return -n;
            }
            """;

    /** A kind of file, and the options with which sysyc writes one. */
    enum Format {
        SYSY(".sy", ""),
        UNOPTIMISED_IR(".ll", "-O0 --emit-ir"),
        IR(".ll", "--emit-ir"),
        SELECTED_MIR(".mir", "--stop-after select"),
        ALLOCATED_MIR(".mir", "--regs 6 --stop-after allocate"),
        FINISHED_MIR(".mir", "--emit-mir"),
        ASSEMBLY(".s", "-S"),
        PROFILE(".profile", "");

        private final String extension;
        private final String options;

        Format(String extension, String options) {
            this.extension = extension;
            this.options = options;
        }
    }

    @TempDir
    Path directory;

    private Path writeProgram() throws IOException {
        return Files.writeString(directory.resolve("program.sy"), PROGRAM);
    }

    private String createSample(Format format) throws IOException {
        if (format == Format.PROFILE) {
            Path profile = directory.resolve("sample.profile");
            Invocation.withInput(INPUT, "--run", "-O1", "--profile-generate", profile, writeProgram());
            return Files.readString(profile);
        }
        List<Object> arguments = new ArrayList<>(List.of(format.options.split(" ", -1)));
        arguments.add(writeProgram());
        return format == Format.SYSY
                ? PROGRAM
                : Invocation.of(arguments.toArray()).out();
    }

    private Path save(Format format, byte[] bytes) throws IOException {
        return Files.write(directory.resolve("my input" + format.extension), bytes);
    }

    private Invocation run(Format format, byte[] bytes) throws IOException {
        return run(format, save(format, bytes));
    }

    private Invocation run(Format format, Path file) throws IOException {
        return format == Format.PROFILE
                ? Invocation.withInput(INPUT, "--run", "-O1", "--profile-use", file, writeProgram())
                : Invocation.withInput(INPUT, "--run", "--fuel", 20_000, "-O1", file);
    }

    @ParameterizedTest
    @EnumSource
    void ignoresBomWhitespaceAndLineEndings(Format format) throws IOException {
        String text = createSample(format);
        Invocation clean = run(format, text.getBytes(UTF_8));
        assertEquals(251, clean.status(), clean.err());
        for (String variant : List.of(
                text.replace("\n", "\r\n"),
                text.replace("\n", "\r"),
                "\uFEFF" + text,
                text.strip(),
                "\n" + text.replace("\n", " \t\n\n"),
                text.replaceAll("(?m)^[ \t]+", ""),
                text.replace("  ", "\t"))) {
            assertEquals(clean, run(format, variant.getBytes(UTF_8)), variant);
        }
        Invocation wide = run(format, text.getBytes(UTF_16));
        assertTrue(wide.err().contains(":1:1: error: this file is in UTF-16"), wide.err());
    }

    @ParameterizedTest
    @EnumSource
    void binaryFileGetsOneErrorThatNamesItsFormat(Format format) throws IOException {
        byte[] noise = new byte[4096];
        new Random(SEED).nextBytes(noise);
        String tail = new String(noise, ISO_8859_1);
        Map<String, byte[]> filesByCause = Map.of(
                "ELF", ("\177ELF\2\1\1" + tail).getBytes(ISO_8859_1),
                "zip", ("PK\3\4" + tail).getBytes(ISO_8859_1),
                "PNG", ("\211PNG\r\n" + tail).getBytes(ISO_8859_1),
                "JPEG", ("\377\330\377\340" + tail).getBytes(ISO_8859_1),
                "binary data", ("data" + tail).getBytes(ISO_8859_1),
                "UTF-16", PROGRAM.getBytes(UTF_16LE),
                "is in UTF-16", "\uFEFF\u4E3B\u51FD".getBytes(UTF_16LE));
        for (Map.Entry<String, byte[]> file : filesByCause.entrySet()) {
            Invocation result = run(format, file.getValue());
            assertEquals(Sysyc.INPUT_ERROR, result.status());
            assertEquals(1, result.err().lines().count(), result.err());
            assertTrue(result.err().contains(file.getKey()), result.err());
        }
    }

    @Test
    void mirFromAnUnknownPassIsAnErrorInTheFile() throws IOException {
        String text = createSample(Format.SELECTED_MIR).replace("after select", "after promote");
        Invocation result = Invocation.of(save(Format.SELECTED_MIR, text.getBytes(UTF_8)));
        assertTrue(result.err().contains(":1:1: error: there is no back-end pass 'promote'"), result.err());
    }

    @Test
    void mirAtAnotherStageThanItsPassIsAnErrorInTheFile() throws IOException {
        String text = createSample(Format.SELECTED_MIR).replace("after select", "after relax");
        Invocation result = Invocation.of(save(Format.SELECTED_MIR, text.getBytes(UTF_8)));
        assertTrue(result.err().contains("error: main is selected, but code after relax is framed"), result.err());
    }

    @Test
    void commentsMayBeInAnyEncodingThatExtendsAscii() throws IOException {
        String text = PROGRAM.replace("a comment", "\u6CE8\u91CA\u7B97").replace("int main", "/*\u4E3B*/int main");
        for (Charset charset : List.of(UTF_8, Charset.forName("GBK"), Charset.forName("Big5"))) {
            assertEquals(run(Format.SYSY, PROGRAM.getBytes(UTF_8)), run(Format.SYSY, text.getBytes(charset)));
        }
    }

    @ParameterizedTest
    @EnumSource
    void mutatedFileYieldsResultOrLocatedError(Format format) throws IOException {
        String text = createSample(format);
        Mutator mutator = new Mutator(SEED + format.name().hashCode());
        Map<String, String> crashes = new TreeMap<>();
        int rejectedCount = 0;
        for (int i = 0; i < MUTANT_COUNT; i++) {
            String mutant = mutator.mutate(text);
            Path file = save(format, mutant.getBytes(UTF_8));
            Invocation result = i % 2 == 0 || format == Format.PROFILE ? run(format, file) : compile(format, file);
            boolean isLocated = result.status() == Sysyc.INPUT_ERROR
                    && result.err().matches("(?s)" + Pattern.quote(file.toString()) + ":\\d+:\\d+: error: .*");
            boolean hasResult = List.of(0, 124, 134).contains(result.status())
                    || result.err().lines().allMatch(line -> line.contains("warning: "));
            rejectedCount += isLocated ? 1 : 0;
            if (!isLocated && !hasResult) {
                List<String> changed = new ArrayList<>(mutant.lines().toList());
                changed.removeAll(text.lines().toList());
                List<String> message = result.err().lines().limit(6).toList();
                crashes.putIfAbsent(
                        message.toString().replaceAll("\\d", ""),
                        "\n" + String.join("\n", message) + "\n  after " + changed);
            }
        }
        assertEquals(List.of(), List.copyOf(crashes.values()));
        assertTrue(rejectedCount > MUTANT_COUNT / 4 && rejectedCount < MUTANT_COUNT, "both outcomes must occur");
    }

    private static Invocation compile(Format format, Path file) {
        return format == Format.ASSEMBLY ? Invocation.of("--relayout", file) : Invocation.of(file);
    }
}
