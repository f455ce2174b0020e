package sysy.driver;

import java.io.IOException;
import java.io.InputStream;
import java.io.PrintStream;

/** The three standard streams, which tests replace. */
record StandardStreams(InputStream in, PrintStream out, PrintStream err) {
    /** Returns {@code failure}, a failed read from standard input, with the name of that stream in its message. */
    static IOException describeInputFailure(IOException failure) {
        return new IOException("standard input: " + failure.getMessage(), failure);
    }
}
