package sysy.profile;

import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;

/**
 * An edge profile, summed over any number of runs. Each version of a function has separate counts, so one file can
 * serve several builds.
 */
public final class Profile {
    private record Version(String name, long checksum, int branches) {}

    private final Map<Version, FunctionProfile> functions = new LinkedHashMap<>();
    private final Set<String> names = new HashSet<>();

    public void add(FunctionProfile function) {
        Version version = new Version(
                function.name(), function.checksum(), function.branches().size());
        functions.merge(version, function, FunctionProfile::merge);
        names.add(function.name());
    }

    public List<FunctionProfile> functions() {
        return List.copyOf(functions.values());
    }

    /**
     * Returns the counts that match {@code name}, {@code checksum} and the branch count {@code branches}. If there
     * are none, reports the reason to {@code warnings}.
     */
    public Optional<FunctionProfile> find(String name, long checksum, int branches, Consumer<String> warnings) {
        FunctionProfile found = functions.get(new Version(name, checksum, branches));
        if (found == null) {
            String reason = names.contains(name)
                    ? "the profile of " + name + " is stale: its code has changed"
                    : "the profile has no function " + name;
            warnings.accept(reason + "; predicting its branches instead");
        }
        return Optional.ofNullable(found);
    }
}
