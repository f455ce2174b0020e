package sysy.grader.util;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalDateTime;
import java.util.Collection;
import java.util.Collections;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import java.util.zip.ZipOutputStream;
import sysy.util.FileUtils;

/** Zip files and jars, held in memory as a map from each file's name to its bytes. */
public final class Archives {
    private static final LocalDateTime ENTRY_TIMESTAMP = LocalDateTime.of(2020, 1, 1, 0, 0);

    private Archives() {}

    /**
     * Reads the files whose names match {@code nameFilter} from jars or directories. For duplicate names the first
     * takes precedence, as on a class path.
     */
    public static SortedMap<String, byte[]> read(Collection<Path> classPathEntries, Predicate<String> nameFilter) {
        SortedMap<String, byte[]> files = new TreeMap<>();
        for (Path classPathEntry : classPathEntries) {
            if (Files.isDirectory(classPathEntry)) {
                for (Path file : FileUtils.listFilesRecursively(classPathEntry)) {
                    if (nameFilter.test(FileUtils.getRelativeName(classPathEntry, file))) {
                        files.putIfAbsent(FileUtils.getRelativeName(classPathEntry, file), FileUtils.readBytes(file));
                    }
                }
            } else {
                FileUtils.callUnchecked(() -> readZip(classPathEntry, nameFilter, files));
            }
        }
        return files;
    }

    private static Map<String, byte[]> readZip(Path file, Predicate<String> nameFilter, Map<String, byte[]> files)
            throws IOException {
        try (ZipFile zip = new ZipFile(file.toFile())) {
            for (ZipEntry entry : Collections.list(zip.entries())) {
                if (!entry.isDirectory() && nameFilter.test(entry.getName())) {
                    files.putIfAbsent(entry.getName(), zip.getInputStream(entry).readAllBytes());
                }
            }
        }
        return files;
    }

    /**
     * Returns a reproducible zip archive of {@code files}. {@code level} is a {@link java.util.zip.Deflater}
     * compression level.
     */
    public static byte[] createZip(Map<String, byte[]> files, int level) {
        return FileUtils.callUnchecked(() -> {
            ByteArrayOutputStream bytes = new ByteArrayOutputStream();
            try (ZipOutputStream zip = new ZipOutputStream(bytes)) {
                zip.setLevel(level);
                for (Map.Entry<String, byte[]> file : files.entrySet()) {
                    ZipEntry entry = new ZipEntry(file.getKey());
                    entry.setTimeLocal(ENTRY_TIMESTAMP);
                    zip.putNextEntry(entry);
                    zip.write(file.getValue());
                }
            }
            return bytes.toByteArray();
        });
    }

    /** Returns the jar or directory that {@code type} was loaded from. */
    public static Path getCodeSource(Class<?> type) {
        return Path.of(URI.create(
                type.getProtectionDomain().getCodeSource().getLocation().toString()));
    }
}
