package sysy.ir.analysis;

import java.util.Collections;
import java.util.LinkedHashSet;
import java.util.Set;
import sysy.ir.Value;

/**
 * Mod/ref information: the underlying objects (roots) that some code may read and write, and whether it performs
 * I/O. One root may represent several objects, so compare roots with {@link AliasAnalysis#mayAlias}.
 */
public final class MemoryEffects {
    final Set<Value> reads = new LinkedHashSet<>();
    final Set<Value> writes = new LinkedHashSet<>();
    boolean observable;

    public Set<Value> reads() {
        return Collections.unmodifiableSet(reads);
    }

    public Set<Value> writes() {
        return Collections.unmodifiableSet(writes);
    }

    public boolean isObservable() {
        return observable;
    }

    /**
     * Returns whether the code has no side effects, so it is dead if its result is unused. It is assumed to
     * terminate.
     */
    public boolean isReadOnly() {
        return !observable && writes.isEmpty();
    }

    /** Returns whether the code has no side effects and its result depends only on its operands. */
    public boolean isPure() {
        return isReadOnly() && reads.isEmpty();
    }

    int size() {
        return reads.size() + writes.size() + (observable ? 1 : 0);
    }
}
