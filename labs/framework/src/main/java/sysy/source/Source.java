package sysy.source;

import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;

/** An input's text, and its name for diagnostics. Line endings are normalized to {@code \n}. */
public record Source(String name, String text) {

    private static final String BYTE_ORDER_MARK = "\uFEFF";

    public Source {
        text = text.startsWith(BYTE_ORDER_MARK) ? text.substring(1) : text;
        text = text.replace("\r\n", "\n").replace('\r', '\n');
    }

    /**
     * Reads {@code file} as UTF-8. Malformed bytes become U+FFFD, which is harmless in a comment and an error
     * elsewhere.
     *
     * @throws InputException if the file exceeds {@link Limits#FILE_BYTES}, is binary, or is in UTF-16 or UTF-32
     */
    public static Source read(Path file) throws IOException {
        Source emptySource = new Source(file.toString(), "");
        byte[] bytes;
        try (InputStream in = Files.newInputStream(file)) {
            bytes = in.readNBytes(Limits.FILE_BYTES + 1);
        } catch (IOException e) {
            throw FileErrors.attachPath(file, e);
        }
        if (bytes.length > Limits.FILE_BYTES) {
            throw new InputException(
                    emptySource, 1, 1, "the file is over the limit of " + (Limits.FILE_BYTES >> 20) + " MiB");
        }
        BinaryFormats.diagnose(bytes).ifPresent(message -> {
            throw new InputException(emptySource, 1, 1, "this file " + message);
        });
        return new Source(file.toString(), new String(bytes, StandardCharsets.UTF_8));
    }

    /** Returns the line with the 1-based {@code number}, or the empty string past the end of the text. */
    public String line(int number) {
        return text.lines().skip(Math.max(0, number - 1)).findFirst().orElse("");
    }
}
