package sysy.grader.release;

import java.io.ByteArrayOutputStream;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.Map;
import java.util.zip.GZIPOutputStream;
import sysy.util.CommandException;
import sysy.util.FileUtils;
import sysy.util.TextFormat;

/** Classroom 50 packs a bundle as tar.gz, and its runner refuses one of more than 10 MiB. */
final class ClassroomLimit {
    private static final int MEBIBYTE = 1 << 20;
    private static final int MAX_BYTES = 10 * MEBIBYTE;

    /** Covers what the estimate omits: the platform's order of files, its directory entries and its gzip. */
    private static final int MARGIN_BYTES = MEBIBYTE / 4;

    private static final int TAR_BLOCK_BYTES = 512;

    /** An upper bound on the compressed size of a tar header's mode, owner, size, time and checksum. */
    private static final int HEADER_FIELD_BYTES = 32;

    private ClassroomLimit() {}

    static void requireWithinSizeLimit(Map<String, byte[]> bundle) {
        long size = estimateArchiveSize(bundle);
        if (size > MAX_BYTES - MARGIN_BYTES) {
            throw new CommandException(TextFormat.format(
                    "classroom50/ would be %.2f MiB as tar.gz. Classroom 50 refuses more than 10 MiB, and release keeps"
                            + " a margin of %.2f MiB. Remove or shrink public cases, or pass --no-classroom50",
                    (double) size / MEBIBYTE, (double) MARGIN_BYTES / MEBIBYTE));
        }
    }

    /** Compresses the files in tar's layout: a header block with the name, then the content padded to whole blocks. */
    static long estimateArchiveSize(Map<String, byte[]> files) {
        return FileUtils.callUnchecked(() -> {
            ByteArrayOutputStream archive = new ByteArrayOutputStream();
            try (OutputStream gzip = new GZIPOutputStream(archive)) {
                for (Map.Entry<String, byte[]> file : files.entrySet()) {
                    gzip.write(padToBlocks(file.getKey().getBytes(StandardCharsets.UTF_8)));
                    gzip.write(padToBlocks(file.getValue()));
                }
            }
            return archive.size() + (long) HEADER_FIELD_BYTES * files.size();
        });
    }

    private static byte[] padToBlocks(byte[] bytes) {
        return Arrays.copyOf(bytes, Math.ceilDiv(bytes.length, TAR_BLOCK_BYTES) * TAR_BLOCK_BYTES);
    }
}
