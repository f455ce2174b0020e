package sysy.grader.sandbox;

import java.net.DatagramPacket;
import java.net.DatagramSocket;
import java.net.InetAddress;
import java.net.Socket;
import java.net.UnixDomainSocketAddress;
import java.nio.channels.FileChannel;
import java.nio.channels.SocketChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;

/** Runs inside a sandbox and prints the name of each operation that succeeds. It depends only on the JDK. */
final class AccessProbe {
    private AccessProbe() {}

    /** The arguments are the port of the test's loopback server, and the test's world-writable directory. */
    static void main(String[] arguments) throws InterruptedException {
        int port = Integer.parseInt(arguments[0]);
        Path directory = Path.of(arguments[1]);
        Path file = directory.resolve("file");
        InetAddress loopback = InetAddress.getLoopbackAddress();
        Map<String, Callable<?>> operations = new TreeMap<>();
        operations.put("read", () -> Files.readString(file));
        operations.put("tcp", () -> new Socket(loopback, port));
        operations.put("udp", () -> {
            try (DatagramSocket socket = new DatagramSocket(0, loopback)) {
                socket.send(new DatagramPacket(new byte[1], 1, loopback, socket.getLocalPort()));
                return socket;
            }
        });
        operations.put("unix", () -> SocketChannel.open(UnixDomainSocketAddress.of(directory.resolve("socket"))));
        operations.put("create", () -> Files.createFile(directory.resolve("created")));
        operations.put("append", () -> Files.writeString(file, "text", StandardOpenOption.APPEND));
        operations.put("mkdir", () -> Files.createDirectory(directory.resolve("child")));
        operations.put("symlink", () -> Files.createSymbolicLink(directory.resolve("link"), file));
        operations.put("delete", () -> Files.deleteIfExists(directory.resolve("deletable")));
        operations.put("lock", () -> FileChannel.open(file).lock(0, 1, true));
        operations.put("spawn", () -> new ProcessBuilder("/bin/true").start());
        for (Map.Entry<String, Callable<?>> operation : operations.entrySet()) {
            if (succeedsInNewThread(operation.getValue())) {
                System.out.println(operation.getKey());
            }
        }
    }

    private static boolean succeedsInNewThread(Callable<?> operation) throws InterruptedException {
        FutureTask<?> task = new FutureTask<>(operation);
        new Thread(task).start();
        try {
            task.get();
            return true;
        } catch (ExecutionException _) {
            return false;
        }
    }
}
