package sysy.sim.interpreter;

import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;

/** Standard output, with a cap on its size. */
final class StdoutBuffer {
    private final OutputStream stream;
    private final long limit;
    private final byte[] buffer = new byte[8192];
    private int length;
    private long total;

    StdoutBuffer(OutputStream stream, long limit) {
        this.stream = stream;
        this.limit = limit;
    }

    void write(int character, int pc) {
        if (++total > limit) {
            throw new Trap(Trap.Reason.OUTPUT_LIMIT, limit, pc);
        }
        if (length == buffer.length) {
            flush();
        }
        buffer[length++] = (byte) character;
    }

    /** Each character of the text is one byte. */
    void write(String text, int pc) {
        for (int i = 0; i < text.length(); i++) {
            write(text.charAt(i), pc);
        }
    }

    void flush() {
        try {
            stream.write(buffer, 0, length);
            stream.flush();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        length = 0;
    }
}
