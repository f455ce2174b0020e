package sysy.util;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.UUID;

/** A temporary directory that is deleted recursively on close. */
public record TempDirectory(Path path) implements AutoCloseable {
    public static TempDirectory create() {
        return new TempDirectory(FileUtils.callUnchecked(
                () -> Files.createTempDirectory("sysy-grader-").toRealPath()));
    }

    /** Creates a subdirectory with an unpredictable name. */
    public TempDirectory createSubdirectory() {
        return new TempDirectory(FileUtils.callUnchecked(
                () -> Files.createDirectory(path.resolve(UUID.randomUUID().toString()))));
    }

    @Override
    public void close() {
        FileUtils.deleteTree(path);
    }
}
