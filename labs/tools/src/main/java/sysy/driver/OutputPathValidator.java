package sysy.driver;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import sysy.source.FileErrors;

/** Checks all the output files of a command line before anything is compiled or run. */
final class OutputPathValidator {
    private static final Path STANDARD_INPUT = Path.of("/dev/stdin");
    private static final Path STANDARD_OUTPUT = Path.of("/dev/stdout");

    /** @param origin the option or the input that asks for {@code file} */
    private record Output(String origin, Path file) {}

    private final SysycOptions arguments;
    private final List<Output> outputs = new ArrayList<>();

    /** @param codeFiles for each input, in order, the file that its code is written to; empty if there are none */
    OutputPathValidator(SysycOptions arguments, List<Path> codeFiles) {
        this.arguments = arguments;
        for (int i = 0; i < codeFiles.size(); i++) {
            add(
                    arguments.outputDirectory == null
                            ? CliOption.OUTPUT.toString()
                            : arguments.inputs.get(i).toString(),
                    codeFiles.get(i));
        }
        add(CliOption.EXPLAIN.toString(), arguments.explainOutput);
        add(CliOption.STATS.toString(), arguments.stats);
        add(CliOption.PROFILE_GENERATE.toString(), arguments.profileOutput);
    }

    private void add(String origin, @Nullable Path file) {
        if (file != null) {
            outputs.add(new Output(origin, file));
        }
    }

    /** Refuses an output that is an input, is another output, or cannot be written. Creates the {@code --out-dir}. */
    void validate() throws IOException {
        requireDistinctFiles();
        if (arguments.outputDirectory != null) {
            try {
                Files.createDirectories(arguments.outputDirectory);
            } catch (IOException e) {
                throw FileErrors.attachPath(arguments.outputDirectory, e);
            }
        }
        for (Output output : outputs) {
            OutputFiles.requireWritable(output.file());
        }
    }

    private void requireDistinctFiles() throws IOException {
        Set<Object> inputs = getIdentities(listInputs());
        Set<Object> profiles = getIdentities(arguments.profiles);
        Map<Object, String> origins = new HashMap<>();
        if (arguments.writesStandardOutput() && Files.isRegularFile(STANDARD_OUTPUT)) {
            origins.put(getIdentity(STANDARD_OUTPUT), "standard output");
        }
        for (Output output : outputs) {
            if (OutputFiles.isStream(output.file())) {
                continue;
            }
            Object identity = getIdentity(output.file());
            // A run may add its counts to the profile that it uses.
            boolean extendsProfile = output.origin().equals(CliOption.PROFILE_GENERATE.toString());
            SysycOptions.require(
                    !inputs.contains(identity) && (extendsProfile || !profiles.contains(identity)),
                    "writing " + output.file() + " would overwrite an input");
            String otherOrigin = origins.put(identity, output.origin());
            SysycOptions.require(
                    otherOrigin == null,
                    otherOrigin + " and " + output.origin() + " would both be written to " + output.file());
        }
    }

    private List<Path> listInputs() {
        List<Path> inputs = new ArrayList<>(arguments.inputs);
        if (arguments.run) {
            inputs.add(STANDARD_INPUT);
        } else if (arguments.explainOutput != null) {
            inputs.add(ExplainAction.getInputFile(arguments.inputs.getFirst()));
        }
        return inputs;
    }

    private static Set<Object> getIdentities(List<Path> files) throws IOException {
        Set<Object> identities = new HashSet<>();
        for (Path file : files) {
            if (Files.isRegularFile(file)) {
                identities.add(getIdentity(file));
            }
        }
        return identities;
    }

    /** Returns a key that is equal for all the names and links of one file, which need not exist yet. */
    private static Object getIdentity(Path file) throws IOException {
        try {
            Object fileKey = Files.exists(file)
                    ? Files.readAttributes(file, BasicFileAttributes.class).fileKey()
                    : null;
            return fileKey != null ? fileKey : OutputFiles.resolveTarget(file);
        } catch (IOException e) {
            throw FileErrors.attachPath(file, e);
        }
    }
}
