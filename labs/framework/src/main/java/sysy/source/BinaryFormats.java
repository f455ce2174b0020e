package sysy.source;

import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;

/** Recognizes files that are not UTF-8 text, so that each gets a single error that names its format. */
public final class BinaryFormats {
    private static final int SAMPLE_BYTES = 8192;
    private static final byte ESCAPE = 0x1B;

    /** Random bytes are about 9% control characters, whereas text has almost none. */
    private static final double MIN_CONTROL_FRACTION = 0.03;

    private static final int MIN_CONTROL_COUNT = 3;

    /** @param signature a regular expression for the start of the file, with one character for each byte */
    private record Format(String description, String signature) {}

    private static final List<Format> FORMATS = List.of(
            new Format("an ELF executable or object file", "\\x7FELF"),
            new Format("a Mach-O executable or object file", "[\\xCE\\xCF]\\xFA\\xED\\xFE"),
            new Format("a Windows executable", "MZ.{0,8}\\x00"),
            new Format("a Java class file", "\\xCA\\xFE\\xBA\\xBE"),
            new Format("LLVM bitcode, which llvm-dis converts", "BC\\xC0\\xDE"),
            new Format("a static library", "!<arch>\\n"),
            new Format("a zip archive, jar or Office document", "PK(\\x03\\x04|\\x05\\x06)"),
            new Format("a gzip archive", "\\x1F\\x8B\\x08"),
            new Format("a tar archive", ".{256}\\x00ustar"),
            new Format("a PNG image", "\\x89PNG"),
            new Format("a JPEG image", "\\xFF\\xD8\\xFF"),
            new Format("a GIF image", "GIF8[79]a.{0,7}[\\x00-\\x08]"),
            new Format("a PDF document", "%PDF-\\d\\.\\d"),
            new Format("an RTF document", "\\{\\\\rtf1"));

    private BinaryFormats() {}

    /**
     * Returns an error message if {@code bytes} start with the signature of a known format or of a wide encoding. This
     * suits a program's input and output, in which control characters are legitimate.
     */
    public static Optional<String> diagnoseSignature(byte[] bytes) {
        String sample = decodeSample(bytes);
        if (startsWith(sample, "\\xFF\\xFE\\x00\\x00|\\x00\\x00\\xFE\\xFF")) {
            return Optional.of("is in UTF-32; save it as UTF-8");
        }
        if (startsWith(sample, "\\xFF\\xFE|\\xFE\\xFF|([\\t-~]\\x00){4}|(\\x00[\\t-~]){4}|([\\t-~]\\x00){2,3}\\z")) {
            return Optional.of("is in UTF-16; save it as UTF-8");
        }
        return FORMATS.stream()
                .filter(format -> startsWith(sample, format.signature()))
                .findFirst()
                .map(format -> "is not plain text: it is " + format.description());
    }

    /** Returns an error message if {@code bytes} are not source text, whether or not their format is known. */
    static Optional<String> diagnose(byte[] bytes) {
        int sampleSize = Math.min(bytes.length, SAMPLE_BYTES);
        int controlCount = 0;
        boolean startsWithNul = false;
        for (int i = 0; i < sampleSize; i++) {
            controlCount += isNonTextControl(bytes[i]) ? 1 : 0;
            startsWithNul |= i < 4 && bytes[i] == 0;
        }
        boolean isBinary =
                startsWithNul || controlCount >= Math.max(MIN_CONTROL_COUNT, MIN_CONTROL_FRACTION * sampleSize);
        Optional<String> message = diagnoseSignature(bytes);
        return message.isEmpty() && isBinary ? Optional.of("is not plain text: it holds binary data") : message;
    }

    /**
     * Returns whether {@code value} is a control character other than whitespace or ESC. ESC is allowed because
     * text that was copied from a terminal contains escape sequences.
     */
    private static boolean isNonTextControl(byte value) {
        return value >= 0 && value < ' ' && value != ESCAPE && !Character.isWhitespace(value);
    }

    private static String decodeSample(byte[] bytes) {
        return new String(bytes, 0, Math.min(bytes.length, SAMPLE_BYTES), StandardCharsets.ISO_8859_1);
    }

    private static boolean startsWith(String sample, String signature) {
        return Pattern.compile(signature, Pattern.DOTALL).matcher(sample).lookingAt();
    }
}
