package sysy.postlink;

import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import sysy.profile.FunctionProfile;
import sysy.source.Source;

/**
 * A function of an assembly file.
 *
 * @param code its labels and instructions, without its own label
 * @param lines its line numbers in the file, CFI and {@code .size} directives included
 * @param skipReason the reason that rewriting it is unsafe; empty if it is safe
 */
public record AssemblyFunction(
        String name, List<AssemblyStatement> code, Set<Integer> lines, Optional<String> skipReason) {
    public static List<AssemblyFunction> of(Source source) {
        return new AssemblyFunctionFinder(source).findFunctions();
    }

    /** Returns the line number of each conditional branch, in the order that a profile lists them. */
    public List<Integer> getBranchLines() {
        return code.stream()
                .filter(statement -> statement.kind() == AssemblyStatement.Kind.BRANCH)
                .map(AssemblyStatement::line)
                .toList();
    }

    public long computeChecksum() {
        return FunctionProfile.computeChecksum(code.stream()
                .map(AssemblyStatement::toText)
                .collect(Collectors.joining(";"))
                .replaceAll("\\s", ""));
    }
}
