package sysy.grader.batch;

import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.channels.OverlappingFileLockException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import sysy.util.CommandException;
import sysy.util.FileUtils;

/** An exclusive file lock on a batch directory. The operating system releases it if the process is killed. */
public final class DirectoryLock implements AutoCloseable {
    private final FileChannel channel;

    private DirectoryLock(FileChannel channel) {
        this.channel = channel;
    }

    /** Creates {@code directory} if necessary. Fails with a {@link CommandException} if another command holds its lock. */
    public static DirectoryLock acquire(Path directory) {
        return FileUtils.callUnchecked(() -> {
            Path file = Files.createDirectories(directory).resolve(".lock");
            FileChannel channel = FileChannel.open(file, StandardOpenOption.CREATE, StandardOpenOption.WRITE);
            if (!tryLock(channel)) {
                channel.close();
                throw new CommandException("another batch or merge is writing to " + directory
                        + "; wait until it ends, or choose another --out");
            }
            return new DirectoryLock(channel);
        });
    }

    private static boolean tryLock(FileChannel channel) throws IOException {
        try {
            return channel.tryLock() != null;
        } catch (OverlappingFileLockException _) {
            return false;
        }
    }

    @Override
    public void close() {
        FileUtils.callUnchecked(() -> {
            channel.close();
            return channel;
        });
    }
}
