package sysy.mir;

import java.util.List;
import java.util.Optional;

/**
 * A whole program in MIR.
 *
 * @param after the last pass that ran, so that compilation can resume from a saved file; empty if unknown
 */
public record MirModule(String after, List<DataObject> data, List<MirFunction> functions) {
    public MirModule {
        data = List.copyOf(data);
        functions = List.copyOf(functions);
    }

    public Optional<MirFunction> function(String name) {
        return functions.stream()
                .filter(function -> function.name().equals(name))
                .findFirst();
    }

    /** Returns a module that shares these functions and records {@code pass} as the last pass that ran. */
    public MirModule markedAfter(String pass) {
        return new MirModule(pass, data, functions);
    }

    public MirModule copy() {
        return new MirModule(
                after, data, functions.stream().map(MirFunction::copy).toList());
    }
}
