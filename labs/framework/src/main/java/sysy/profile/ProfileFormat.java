package sysy.profile;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import sysy.source.InputException;
import sysy.source.Source;

/**
 * Prints and parses the text format of a profile.
 *
 * <pre>
 * sysy-profile 1
 * function main 9c1f03aa         name and checksum
 *   branch 990 10                true count and false count
 *     first 10 0                 for a loop header, the counts of the first test after loop entry
 *   call gcd 1000
 * </pre>
 */
public final class ProfileFormat {
    private static final String HEADER = "sysy-profile 1";

    // Fifteen digits cover over a year of execution, and thousands of such counts sum without overflow.
    private static final String COUNT_PATTERN = "\\d{1,15}";

    private final List<FunctionProfile> functions = new ArrayList<>();
    private final List<FunctionProfile.Branch> branches = new ArrayList<>();
    private final Map<Integer, FunctionProfile.Branch> firstTests = new TreeMap<>();
    private final Map<String, Long> calls = new TreeMap<>();
    private List<String> function = List.of();

    private ProfileFormat() {}

    public static String print(Profile profile) {
        StringBuilder text = new StringBuilder(HEADER + "\n");
        for (FunctionProfile functionProfile : profile.functions()) {
            text.append(
                    String.format(Locale.ROOT, "function %s %08x", functionProfile.name(), functionProfile.checksum()));
            for (int i = 0; i < functionProfile.branches().size(); i++) {
                text.append(formatCounts("  branch", functionProfile.branches().get(i)));
                FunctionProfile.Branch first = functionProfile.firstTests().get(i);
                text.append(first == null ? "" : formatCounts("    first", first));
            }
            functionProfile.calls().forEach((callee, count) -> text.append("\n  call " + callee + " " + count));
            text.append('\n');
        }
        return text.toString();
    }

    private static String formatCounts(String prefix, FunctionProfile.Branch counts) {
        return "\n" + prefix + " " + counts.trueCount() + " " + counts.falseCount();
    }

    /**
     * Returns the function profiles in {@code source}. An empty file has none.
     *
     * @throws InputException at the first malformed line
     */
    public static List<FunctionProfile> parse(Source source) {
        ProfileFormat reader = new ProfileFormat();
        List<String> lines = source.text().lines().toList();
        boolean hasHeader = false;
        for (int i = 0; i < lines.size(); i++) {
            String line = lines.get(i).strip().replaceAll("\\s+", " ");
            if (line.isEmpty()) {
                continue;
            } else if (!hasHeader && !line.equals(HEADER)) {
                throw new InputException(source, i + 1, 1, "not a profile of this version: expected '" + HEADER + "'");
            } else if (hasHeader && !reader.parseLine(line)) {
                throw new InputException(
                        source,
                        i + 1,
                        1,
                        "expected 'function NAME CHECKSUM', and after it 'branch COUNT COUNT', 'first COUNT COUNT' or 'call NAME COUNT'");
            }
            hasHeader = true;
        }
        reader.finishFunction();
        return reader.functions;
    }

    private boolean parseLine(String line) {
        List<String> tokens = List.of(line.split(" ", -1));
        if (line.matches("function \\S+ \\p{XDigit}{8}")) {
            finishFunction();
            function = tokens;
        } else if (line.matches("branch " + COUNT_PATTERN + " " + COUNT_PATTERN)) {
            branches.add(parseCounts(tokens));
        } else if (line.matches("first " + COUNT_PATTERN + " " + COUNT_PATTERN) && !branches.isEmpty()) {
            firstTests.put(branches.size() - 1, parseCounts(tokens));
        } else if (line.matches("call \\S+ " + COUNT_PATTERN)) {
            calls.merge(tokens.get(1), Long.parseLong(tokens.get(2)), Long::sum);
        } else {
            return false;
        }
        return !function.isEmpty();
    }

    private static FunctionProfile.Branch parseCounts(List<String> tokens) {
        return new FunctionProfile.Branch(Long.parseLong(tokens.get(1)), Long.parseLong(tokens.get(2)));
    }

    private void finishFunction() {
        if (!function.isEmpty()) {
            functions.add(new FunctionProfile(
                    function.get(1), Long.parseLong(function.get(2), 16), branches, firstTests, calls));
        }
        branches.clear();
        firstTests.clear();
        calls.clear();
    }
}
