package sysy.driver;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** Starts {@code sysyc} in a JVM of its own, for tests of heap limits, file locks and redirections. */
final class SysycProcess {
    private SysycProcess() {}

    /** Returns a builder for a JVM with a heap of 512 MB, whose standard error is merged into its standard output. */
    static ProcessBuilder createBuilder(Object... arguments) {
        List<String> command = new ArrayList<>(List.of(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-Xmx512m",
                "-XX:+UseSerialGC",
                "-XX:-UsePerfData",
                "-XX:TieredStopAtLevel=1",
                "-cp",
                System.getProperty("java.class.path"),
                Sysyc.class.getName()));
        Arrays.stream(arguments).map(String::valueOf).forEach(command::add);
        return new ProcessBuilder(command).redirectErrorStream(true);
    }

    /** Closes the standard input of {@code process}, and waits for it to exit. */
    static Invocation waitForExit(Process process) throws IOException, InterruptedException {
        process.getOutputStream().close();
        String output = new String(process.getInputStream().readAllBytes(), UTF_8);
        return new Invocation(process.waitFor(), output, "");
    }
}
