package sysy.grader.sandbox;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertNotEquals;
import static org.junit.jupiter.api.Assumptions.assumeTrue;
import static sysy.grader.testing.Fixtures.assertContains;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.StandardProtocolFamily;
import java.net.UnixDomainSocketAddress;
import java.nio.channels.ServerSocketChannel;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import sysy.grader.util.Archives;
import sysy.util.FileUtils;
import sysy.util.Subprocess;

/**
 * Tests the operations that {@link Sandbox#USER} denies. Each probe also runs without a sandbox as a control, and
 * accesses only servers, files and processes that the test has created.
 */
class UserIsolationTest {
    @TempDir
    Path directory;

    @BeforeAll
    static void requireRoot() {
        assumeTrue(
                Architecture.detectHost().isPresent()
                        && System.getProperty("user.name").equals("root"),
                "user isolation needs root on Linux");
    }

    private static Subprocess run(List<String> command) {
        return Subprocess.run(command, new byte[0], Duration.ofMinutes(1));
    }

    /** Returns the names of the operations that the probe reports as successful. */
    private static List<String> runProbe(Sandbox isolation, String... command) {
        Subprocess result = run(isolation.wrapCommand(List.of(command), List.of()));
        assertEquals(0, result.getStatus(), result.getErrorOutput());
        return new String(result.getOutput(), UTF_8).lines().toList();
    }

    private List<String> runJavaProbe(Sandbox isolation) throws IOException {
        String classFile = AccessProbe.class.getName().replace('.', '/') + ".class";
        Path shared = directory.resolve(isolation.toString());
        FileUtils.write(
                shared.resolve(classFile),
                FileUtils.readBytes(Archives.getCodeSource(AccessProbe.class).resolve(classFile)));
        FileUtils.write(shared.resolve("file"), "");
        FileUtils.write(shared.resolve("deletable"), "");
        try (ServerSocket tcpServer = new ServerSocket(0, 1, InetAddress.getLoopbackAddress());
                ServerSocketChannel unixServer = ServerSocketChannel.open(StandardProtocolFamily.UNIX)) {
            unixServer.bind(UnixDomainSocketAddress.of(shared.resolve("socket")));
            FileUtils.setPermissions(directory, "rwxr-xr-x");
            FileUtils.listDescendants(directory).forEach(path -> FileUtils.setPermissions(path, "rwxrwxrwx"));
            return runProbe(
                    isolation,
                    Sandbox.getJavaExecutable().toString(),
                    "-XX:-UsePerfData",
                    "-cp",
                    shared.toString(),
                    AccessProbe.class.getName(),
                    String.valueOf(tcpServer.getLocalPort()),
                    shared.toString());
        }
    }

    @Test
    void deniesNetworkAndWritesToWorldWritableDirectory() throws IOException {
        assertEquals(
                List.of(
                        "append", "create", "delete", "lock", "mkdir", "read", "spawn", "symlink", "tcp", "udp",
                        "unix"),
                runJavaProbe(Sandbox.NONE));
        assertEquals(List.of("read"), runJavaProbe(Sandbox.USER));
    }

    @Test
    void deniesAbstractSocketsAndSystemVIpc() {
        String script = """
                use Socket;
                socket(S, AF_UNIX, SOCK_STREAM, 0) and bind(S, pack_sockaddr_un("\\0$ARGV[0]")) and print "abstract\\n";
                socketpair(A, B, AF_UNIX, SOCK_DGRAM, 0) and print "socketpair\\n";
                defined($id = shmget(0, 1, 0600)) and print "shm\\n" and shmctl($id, 0, 0);
                defined($id = msgget(0, 0600)) and print "msg\\n" and msgctl($id, 0, 0);
                defined($id = semget(0, 1, 0600)) and print "sem\\n" and semctl($id, 0, 0, 0);
                """;
        Path scriptFile = writeScript(script);
        String[] command = {"perl", scriptFile.toString(), "sysy-test-" + UUID.randomUUID()};
        assertEquals(List.of("abstract", "socketpair", "shm", "msg", "sem"), runProbe(Sandbox.NONE, command));
        assertEquals(List.of(), runProbe(Sandbox.USER, command));
    }

    @Test
    void deniesAccessToAnotherWorker() throws IOException {
        Path scriptFile = writeScript("""
                kill(0, $ARGV[0]) and print "signal\\n";
                open(M, '<', "/proc/$ARGV[0]/mem") and print "memory\\n";
                """);
        Process otherWorker = new ProcessBuilder(Sandbox.USER.wrapCommand(List.of("cat"), List.of())).start();
        try {
            // The echo shows that the launcher has finished.
            otherWorker.getOutputStream().write('x');
            otherWorker.getOutputStream().flush();
            assertEquals('x', otherWorker.getInputStream().read());
            String[] command = {"perl", scriptFile.toString(), String.valueOf(otherWorker.pid())};
            assertEquals("signal", runProbe(Sandbox.NONE, command).getFirst());
            assertEquals(List.of(), runProbe(Sandbox.USER, command));
        } finally {
            Subprocess.kill(otherWorker);
        }
    }

    @Test
    void launcherDoesNotExecuteCommandIfKernelRejectsFilter() {
        List<String> command = new ArrayList<>(Sandbox.USER.wrapCommand(List.of(), List.of()));
        String invalidInstruction = "ff".repeat(8);
        command.set(command.size() - 1, invalidInstruction);
        command.addAll(List.of("echo", "executed"));
        Subprocess result = run(command);
        assertNotEquals(0, result.getStatus());
        assertContains(result.getErrorOutput(), "cannot install the seccomp filter");
        assertFalse(new String(result.getOutput(), UTF_8).contains("executed"));
    }

    private Path writeScript(String text) {
        Path file = FileUtils.write(directory.resolve("probe.pl"), text);
        FileUtils.setPermissions(directory, "rwxr-xr-x");
        FileUtils.setPermissions(file, "rw-r--r--");
        return file;
    }
}
