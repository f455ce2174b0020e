package sysy.pipeline;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.ServiceLoader;
import sysy.task.InstructionSelector;

/** The set of task implementations that the pipeline uses. */
public enum Track {
    REFERENCE,
    STUDENT,
    /** Every task uses its naive baseline implementation. */
    BASELINE;

    /** The reference where it is present, which it is not in a student's copy of the kit. */
    public static Track preferred() {
        return REFERENCE.load(InstructionSelector.class).isEmpty() ? STUDENT : REFERENCE;
    }

    /** Returns this track's implementations of {@code service}, ordered by class name. */
    public <T> List<T> load(Class<T> service) {
        List<ServiceLoader.Provider<T>> providers = new ArrayList<>();
        for (ServiceLoader.Provider<T> provider :
                ServiceLoader.load(service).stream().toList()) {
            if (owns(provider.type().getName())) {
                providers.add(provider);
            }
        }
        providers.sort(Comparator.comparing(provider -> provider.type().getName()));
        return providers.stream().map(ServiceLoader.Provider::get).toList();
    }

    private boolean owns(String className) {
        return this == (className.startsWith("sysy.reference.") ? REFERENCE : STUDENT);
    }

    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }
}
