package sysy.driver;

import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.channels.FileLock;
import java.nio.channels.OverlappingFileLockException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;

/**
 * Mutual exclusion between the processes that update one file. The file itself cannot carry the lock, because each update
 * replaces it. The operating system releases the lock of a process that is killed.
 */
final class LockFile {
    /** A read-modify-write of the protected file. */
    interface Update {
        void run() throws IOException;
    }

    private LockFile() {}

    /** Runs {@code update} while holding the lock of {@code target}. File locks do not exclude threads, so the monitor does. */
    static synchronized void runExclusively(Path target, Update update) throws IOException {
        String nameHash = Integer.toHexString(target.getFileName().toString().hashCode());
        Path lockPath = target.resolveSibling(".sysyc-" + nameHash + ".lock");
        while (true) {
            try (FileChannel locked = open(lockPath);
                    FileLock _ = locked.lock();
                    // Closing any descriptor of a file releases its POSIX locks, so this stays open during the update.
                    FileChannel reopened = open(lockPath)) {
                // Each holder deletes the lock file, so the one that this process waited on may no longer be current.
                if (isLockedByThisProcess(reopened)) {
                    runAndDelete(update, lockPath);
                    return;
                }
            }
        }
    }

    /** Java identifies a locked file by its inode, and rejects a second lock on it. Closing the channel undoes the probe. */
    private static boolean isLockedByThisProcess(FileChannel channel) throws IOException {
        try {
            channel.tryLock();
            return false;
        } catch (OverlappingFileLockException _) {
            return true;
        }
    }

    private static void runAndDelete(Update update, Path lockPath) throws IOException {
        try {
            update.run();
        } finally {
            Files.deleteIfExists(lockPath);
        }
    }

    private static FileChannel open(Path lockPath) throws IOException {
        return FileChannel.open(lockPath, StandardOpenOption.CREATE, StandardOpenOption.READ, StandardOpenOption.WRITE);
    }
}
