package sysy.driver;

import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import sysy.pipeline.OptionException;

/**
 * The parsed options of one command line. If a single-valued option is repeated, its last value applies.
 *
 * @param values for each option that was given, its values in order
 */
public record CliOptionValues(Map<CliOption, List<String>> values) {
    boolean has(CliOption option) {
        return values.containsKey(option);
    }

    List<String> getAll(CliOption option) {
        return values.getOrDefault(option, List.of());
    }

    /** Returns all values of {@code option}, split at commas. */
    List<String> getCommaSeparated(CliOption option) {
        return has(option) ? List.of(String.join(",", getAll(option)).split(",")) : List.of();
    }

    @Nullable
    String getString(CliOption option) {
        return has(option) ? getAll(option).getLast() : null;
    }

    @Nullable
    Path getPath(CliOption option) {
        return has(option) ? parsePath(getAll(option).getLast()) : null;
    }

    static Path parsePath(String name) {
        try {
            return Path.of(name);
        } catch (InvalidPathException e) {
            throw new OptionException("'" + name + "' cannot be a file name here: " + e.getReason());
        }
    }

    @Nullable
    Long getLong(CliOption option) {
        try {
            return has(option) ? Long.valueOf(getAll(option).getLast()) : null;
        } catch (NumberFormatException _) {
            throw new OptionException(option + " takes a whole number, not '" + getString(option) + "'");
        }
    }

    /** Returns the compilation options as command-line arguments that parse to the same values. */
    public List<String> toCompilerArguments() {
        List<String> arguments = new ArrayList<>();
        for (CliOption option : CliOption.getCompilerOptions()) {
            if (option.takesValue()) {
                getAll(option).forEach(value -> arguments.add(option + (option == CliOption.LEVEL ? "" : "=") + value));
            } else if (has(option)) {
                arguments.add(option.toString());
            }
        }
        return arguments;
    }
}
