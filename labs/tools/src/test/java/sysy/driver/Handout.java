package sysy.driver;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** One page of the handout. */
record Handout(Path file, String text) {
    static final Path DIRECTORY = SampleSolution.ROOT.resolve("labs/lab4");

    static List<Handout> pages() throws IOException {
        try (Stream<Path> files = Files.walk(DIRECTORY)) {
            return files.filter(file -> file.toString().endsWith(".md"))
                    .sorted()
                    .map(Handout::read)
                    .toList();
        }
    }

    static Handout read(Path file) {
        try {
            return new Handout(file, Files.readString(file).replace("\r\n", "\n"));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Returns group 1 of each match of {@code pattern}, which is compiled in multiline mode. */
    List<String> find(String pattern) {
        return Pattern.compile(pattern, Pattern.MULTILINE)
                .matcher(text)
                .results()
                .map((MatchResult match) -> match.group(1))
                .toList();
    }

    /** The first column of the table of common mistakes. */
    List<String> findQuotedMessages() {
        return find("^\\| (?:message|报错信息) \\|.*\\n((?:\\|.*\\n)+)").stream()
                .flatMap(table -> new Handout(file, table).find("^\\| `(.*?)` \\|").stream())
                .toList();
    }

    @Override
    public String toString() {
        return DIRECTORY.relativize(file).toString();
    }
}
