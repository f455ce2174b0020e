package sysy.util;

import java.io.ByteArrayOutputStream;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;

/** The exit status and captured output of an external process. */
public final class Subprocess {
    public static final int TIMED_OUT = -1;

    private static final int MAX_OUTPUT_BYTES = 1 << 28;
    private static final int MAX_ERROR_BYTES = 1 << 14;

    private final int status;
    private final byte[] output;
    private final String errors;

    private Subprocess(int status, byte[] output, String errors) {
        this.status = status;
        this.output = output;
        this.errors = errors;
    }

    /** Returns the exit status, or {@link #TIMED_OUT}. */
    public int getStatus() {
        return status;
    }

    public byte[] getOutput() {
        return output;
    }

    public String getErrorOutput() {
        return errors;
    }

    /** Runs {@code command} with {@code input} as standard input, and kills it if it exceeds {@code timeout}. */
    public static Subprocess run(List<String> command, byte[] input, Duration timeout) {
        try (TempDirectory tempDirectory = TempDirectory.create()) {
            File stdin = FileUtils.write(tempDirectory.path().resolve("input"), input)
                    .toFile();
            Process process = FileUtils.callUnchecked(new ProcessBuilder(command).redirectInput(stdin)::start);
            Future<byte[]> output = drain(process.getInputStream(), MAX_OUTPUT_BYTES);
            Future<byte[]> errors = drain(process.getErrorStream(), MAX_ERROR_BYTES);
            boolean hasExited = ThreadPool.await(process.onExit()
                    .thenApply(_ -> true)
                    .completeOnTimeout(false, timeout.toMillis(), TimeUnit.MILLISECONDS));
            if (!hasExited) {
                kill(process);
            }
            return new Subprocess(
                    hasExited ? process.exitValue() : TIMED_OUT,
                    ThreadPool.await(output),
                    new String(ThreadPool.await(errors), StandardCharsets.UTF_8));
        }
    }

    /** Reads {@code stream} to its end on a daemon thread, retaining the first {@code maxBytes} bytes. */
    public static Future<byte[]> drain(InputStream stream, int maxBytes) {
        FutureTask<byte[]> task = new FutureTask<>(() -> {
            ByteArrayOutputStream buffer = new ByteArrayOutputStream();
            try (stream) {
                buffer.write(stream.readNBytes(maxBytes));
                stream.transferTo(OutputStream.nullOutputStream());
            } catch (IOException closedByKill) {
                return buffer.toByteArray();
            }
            return buffer.toByteArray();
        });
        Thread thread = new Thread(task, "drain");
        thread.setDaemon(true);
        thread.start();
        return task;
    }

    /** Kills {@code process} and its descendants, and waits for it to exit. */
    public static void kill(Process process) {
        process.descendants().forEach(ProcessHandle::destroyForcibly);
        process.toHandle().destroyForcibly();
        process.onExit().join();
    }

    /** Returns the absolute path of the first of {@code names} that is an executable on the PATH. */
    public static Optional<String> findExecutable(String... names) {
        String[] directories = System.getenv().getOrDefault("PATH", "").split(File.pathSeparator, -1);
        return Arrays.stream(names)
                .flatMap(name -> Arrays.stream(directories).map(directory -> new File(directory, name)))
                .filter(file -> file.isFile() && file.canExecute())
                .map(File::getAbsolutePath)
                .findFirst();
    }
}
