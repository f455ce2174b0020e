package sysy.grader.release;

import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import sysy.grader.suite.KitDirectory;
import sysy.testcase.TestCase;
import sysy.util.FileUtils;

/**
 * Detects confidential material in release files. It matches file content, so it is independent of errors in the
 * allowlist.
 */
final class LeakScanner {
    private static final Pattern FORBIDDEN_NAME = Pattern.compile(
            "(^|/)(\\.git|hidden|reference-solution|sysy/reference)/|\\.(class|jar|zip|bundle|pack|tar|t?gz|bz2|xz|zst|7z|rar)$");
    private static final Pattern REFERENCE_PACKAGE = Pattern.compile("(?m)^package sysy\\.reference\\b");

    /** Shorter lines, such as a closing brace, are too common to indicate a copy. */
    private static final int MIN_SIGNIFICANT_LINE_LENGTH = 16;

    private static final int MIN_MATCHING_LINES = 5;

    /** A file that contains this fraction of a secret's significant lines is a copy, regardless of its name. */
    private static final double COPY_THRESHOLD_FRACTION = 0.7;

    /** This number of matching lines is a leak, regardless of the secret's length. */
    private static final int EXCERPT_THRESHOLD_LINES = 40;

    private final Map<String, List<String>> secretsByLine = new HashMap<>();
    private final Map<String, Integer> lineCounts = new HashMap<>();
    private final Set<String> hiddenNames = new TreeSet<>();

    /** Creates a scanner for the reference solution, the grader's test solutions and the hidden cases. */
    LeakScanner(KitDirectory kit) {
        this(
                kit,
                Stream.concat(
                                listSources(kit, "reference-solution/src", "grader/src/test"),
                                kit.findTestCases(true).stream().map(TestCase::getFile))
                        .toList());
        kit.findTestCases(true).forEach(hidden -> hiddenNames.add(hidden.getName()));
    }

    private LeakScanner(KitDirectory kit, List<Path> secrets) {
        for (Path secret : secrets) {
            String name = FileUtils.getRelativeName(kit.root(), secret);
            Set<String> lines = extractSignificantLines(FileUtils.readText(secret));
            lineCounts.put(name, lines.size());
            lines.forEach(line ->
                    secretsByLine.computeIfAbsent(line, _ -> new ArrayList<>()).add(name));
        }
    }

    /** Returns a scanner for the worked solution, which follows the handout. */
    static LeakScanner ofWorkedSolution(KitDirectory kit) {
        return new LeakScanner(
                kit, listSources(kit, "labs/tools/src/test/resources/worked").toList());
    }

    private static Stream<Path> listSources(KitDirectory kit, String... directories) {
        return Stream.of(directories)
                .map(kit.root()::resolve)
                .filter(Files::isDirectory)
                .flatMap(directory -> FileUtils.listFilesRecursively(directory).stream())
                .filter(file ->
                        file.toString().endsWith(".java") || file.toString().endsWith(".sy"));
    }

    /** Returns a message for each leak in {@code files}, which maps paths to contents. */
    List<String> findLeaks(Map<String, byte[]> files) {
        List<String> leaks = new ArrayList<>();
        files.forEach((name, bytes) -> {
            String text = new String(bytes, StandardCharsets.UTF_8);
            if (FORBIDDEN_NAME.matcher(name).find()
                    || REFERENCE_PACKAGE.matcher(text).find()) {
                leaks.add(
                        name + " is compiled code, an archive, history, or part of the reference or the hidden cases");
            }
            hiddenNames.stream()
                    .filter(hidden -> name.startsWith("test-cases/")
                            ? name.contains("/" + hidden + "/") || name.contains("/" + hidden + ".")
                            : name.endsWith(".toml") && text.contains('"' + hidden + '"'))
                    .forEach(hidden -> leaks.add(name + " names the hidden case " + hidden));
        });
        leaks.addAll(findCopies(files));
        return leaks;
    }

    /** Returns a message for each pair of a file and a secret whose matching line count reaches the threshold. */
    List<String> findCopies(Map<String, byte[]> files) {
        List<String> leaks = new ArrayList<>();
        files.forEach((name, bytes) -> {
            Map<String, Integer> matchCounts = new TreeMap<>();
            extractSignificantLines(new String(bytes, StandardCharsets.UTF_8))
                    .forEach(line -> secretsByLine
                            .getOrDefault(line, List.of())
                            .forEach(secret -> matchCounts.merge(secret, 1, Integer::sum)));
            matchCounts.forEach((secret, count) -> {
                if (count >= MIN_MATCHING_LINES
                        && count
                                >= Math.min(
                                        EXCERPT_THRESHOLD_LINES,
                                        COPY_THRESHOLD_FRACTION * lineCounts.getOrDefault(secret, 0))) {
                    leaks.add(name + " holds " + count + " lines of " + secret);
                }
            });
        });
        return leaks;
    }

    private static Set<String> extractSignificantLines(String text) {
        return text.lines()
                .map(String::strip)
                .filter(line -> line.length() >= MIN_SIGNIFICANT_LINE_LENGTH && !line.startsWith("import "))
                .collect(Collectors.toSet());
    }
}
