package sysy.grader.release;

import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import sysy.util.CommandException;
import sysy.util.Digest;
import sysy.util.FileUtils;

/**
 * The files that are approved for release. It is a file of the kit, so it works without git, and a commit approves nothing.
 *
 * @param entries by path: a digest where only that content is approved, or {@link #ANY_CONTENT}
 */
record Manifest(SortedMap<String, String> entries) {
    static final String FILE_NAME = "grader/release-manifest.txt";
    static final String UPDATE_COMMAND = "labs/bin/grader release --update-manifest";

    private static final String ANY_CONTENT = "-";
    private static final Pattern ENTRY = Pattern.compile("(-|[0-9a-f]+) +(.+)");
    private static final Pattern STUDENT_MATERIAL = Pattern.compile("student-skeleton/(?!pom\\.xml$)|labs/lab4/");
    private static final Pattern STUDENT_PACKAGE =
            Pattern.compile("(?m)^[^\\w\\n]*package\\s+sysy\\.student(\\.\\w+)*\\s*;");
    private static final Pattern KIT_SOURCE =
            Pattern.compile("(?:grader|labs/[^/]+)/src/main/java/(.+)/[\\w-]+\\.java");
    private static final Pattern SERVICE_PROVIDER = Pattern.compile("(?m)^\\s*@[\\w.]*AutoService\\b");

    /** The manifest that approves exactly {@code files}. */
    static Manifest of(Map<String, byte[]> files) {
        SortedMap<String, String> entries = new TreeMap<>();
        files.forEach((name, bytes) -> computeEntry(name, bytes).ifPresent(entry -> entries.put(name, entry)));
        return new Manifest(entries);
    }

    /** A kit without a manifest has approved nothing. */
    static Manifest read(Path kitRoot) {
        Path file = kitRoot.resolve(FILE_NAME);
        SortedMap<String, String> entries = new TreeMap<>();
        String text = Files.exists(file) ? FileUtils.readSource(file).text() : "";
        for (String line : text.lines().toList()) {
            Matcher entry = ENTRY.matcher(line);
            if (entry.matches()) {
                entries.put(entry.group(2), entry.group(1));
            } else if (!line.isBlank() && !line.startsWith("#")) {
                throw new CommandException(file + " has the invalid line '" + line + "'; delete that line");
            }
        }
        return new Manifest(entries);
    }

    String print() {
        String header = "# The files that `grader release` may hand out; those with a digest only with that content.\n"
                + "# Written by `" + UPDATE_COMMAND + "`.\n";
        return entries.entrySet().stream()
                .map(entry -> "%-12s %s\n".formatted(entry.getValue(), entry.getKey()))
                .collect(Collectors.joining("", header, ""));
    }

    /** For each of {@code files} that is not approved, whether it is "new" or "modified". */
    SortedMap<String, String> findChanges(Map<String, byte[]> files) {
        SortedMap<String, String> changes = new TreeMap<>();
        of(files).entries.forEach((name, entry) -> {
            if (!entry.equals(entries.get(name))) {
                changes.put(name, entries.containsKey(name) ? "modified" : "new");
            }
        });
        return changes;
    }

    /**
     * Returns whether the manifest approves the digest of {@code bytes} for {@code name}, and not only the path.
     */
    boolean approvesContent(String name, byte[] bytes) {
        return computeDigest(bytes).equals(entries.get(name));
    }

    /**
     * Returns the manifest entry for a file. It is empty for a kit source file that cannot implement a task, so
     * that maintaining the kit needs no approval.
     */
    private static Optional<String> computeEntry(String name, byte[] bytes) {
        String text = new String(bytes, StandardCharsets.UTF_8);
        if (STUDENT_MATERIAL.matcher(name).lookingAt()
                || STUDENT_PACKAGE.matcher(text).find()) {
            return Optional.of(computeDigest(bytes));
        }
        Matcher source = KIT_SOURCE.matcher(name);
        boolean isKitSource = source.matches()
                && text.contains("package " + source.group(1).replace('/', '.') + ";")
                && !SERVICE_PROVIDER.matcher(text).find();
        return isKitSource ? Optional.empty() : Optional.of(ANY_CONTENT);
    }

    /**
     * Returns a digest of {@code bytes} with line endings normalized. Latin-1 preserves every byte of a binary
     * file.
     */
    private static String computeDigest(byte[] bytes) {
        return new Digest()
                .add(new String(bytes, StandardCharsets.ISO_8859_1).replace("\r\n", "\n"))
                .toHex();
    }
}
