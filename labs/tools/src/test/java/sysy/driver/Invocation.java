package sysy.driver;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.PrintStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;

/** The exit status, standard output and standard error of one {@code sysyc} invocation. */
record Invocation(int status, String out, String err) {
    static Invocation of(Object... arguments) {
        return withInput("", arguments);
    }

    /** Returns the counter {@code name} from the {@code --stats} file {@code stats}. */
    static long readStatistic(String name, Path stats) throws IOException {
        return Long.parseLong(Files.readString(stats).replaceFirst("(?s).*\"" + name + "\": (\\d+).*", "$1"));
    }

    static Invocation withInput(String input, Object... arguments) {
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        ByteArrayOutputStream err = new ByteArrayOutputStream();
        StandardStreams streams = new StandardStreams(
                new ByteArrayInputStream(input.getBytes(UTF_8)),
                new PrintStream(out, true, UTF_8),
                new PrintStream(err, true, UTF_8));
        int status =
                Sysyc.run(streams, Arrays.stream(arguments).map(String::valueOf).toArray(String[]::new));
        return new Invocation(status, out.toString(UTF_8), err.toString(UTF_8));
    }
}
