package sysy.check;

import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import sysy.aarch64.PhysReg;
import sysy.aarch64.Reg;
import sysy.aarch64.StackSlot;
import sysy.mir.Instr;
import sysy.mir.RegSet;

/**
 * The dataflow state of {@link AllocationChecker} at one program point: the equalities between the input's
 * registers and the output's locations (physical registers and spill slots). Each maps to a symbolic value, and two
 * are equal if their symbolic values have the same identity.
 */
final class AllocationCheckerState {
    /** A register of the input function, as a key distinct from the same register in the output. */
    record InputRegister(Reg reg) {}

    /**
     * The low {@code bytes} bytes of a symbolic value.
     *
     * @param identity the text of a constant, or for any other value an object that is equal only to itself
     */
    record SymbolicValue(Object identity, int bytes) {
        static SymbolicValue createUnique(int bytes) {
            return new SymbolicValue(new Object(), bytes);
        }

        SymbolicValue truncateTo(int maxBytes) {
            return new SymbolicValue(identity, Math.min(bytes, maxBytes));
        }

        boolean isConstant() {
            return identity instanceof String;
        }

        /** Returns whether this is the same value as {@code other}, and at least as wide. */
        boolean includes(SymbolicValue other) {
            return identity.equals(other.identity) && bytes >= other.bytes;
        }
    }

    private record IdentityPair(Object left, Object right) {}

    /** Keys are {@link InputRegister}s, {@link PhysReg}s and {@link StackSlot}s. */
    private final Map<Object, SymbolicValue> values;

    /** The last instruction that wrote each physical register. Used only for error messages. */
    private final Map<Object, Instr> lastWriters;

    AllocationCheckerState() {
        this(new HashMap<>(), new HashMap<>());
    }

    private AllocationCheckerState(Map<Object, SymbolicValue> values, Map<Object, Instr> lastWriters) {
        this.values = values;
        this.lastWriters = lastWriters;
    }

    @Nullable
    SymbolicValue getValue(Object location) {
        return values.get(location);
    }

    @Nullable
    Instr getLastWriter(Object location) {
        return lastWriters.get(location);
    }

    void setValue(Object location, @Nullable SymbolicValue value) {
        if (value == null) {
            values.remove(location);
        } else {
            values.put(location, value);
        }
    }

    void recordWrite(Object location, @Nullable SymbolicValue value, Instr writer) {
        setValue(location, value);
        if (location instanceof PhysReg) {
            lastWriters.put(location, writer);
        }
    }

    /**
     * Returns a copy without the input registers that are not in {@code live}, and without the locations that hold
     * neither a live value nor a constant. This keeps the state small.
     */
    AllocationCheckerState restrictToLive(RegSet live) {
        Map<Object, SymbolicValue> retained = new HashMap<>();
        for (Reg reg : live) {
            SymbolicValue value = values.get(new InputRegister(reg));
            if (value != null) {
                retained.put(new InputRegister(reg), value);
            }
        }
        Set<Object> liveIdentities =
                retained.values().stream().map(SymbolicValue::identity).collect(Collectors.toSet());
        values.forEach((location, value) -> {
            if (!(location instanceof InputRegister)
                    && (liveIdentities.contains(value.identity()) || value.isConstant())) {
                retained.put(location, value);
            }
        });
        return new AllocationCheckerState(retained, new HashMap<>(lastWriters));
    }

    AllocationCheckerState copy() {
        return new AllocationCheckerState(new HashMap<>(values), new HashMap<>(lastWriters));
    }

    /** Keeps only the equalities that also hold in {@code other}, and returns whether any was removed. */
    boolean meet(AllocationCheckerState other) {
        Map<IdentityPair, Object> identitiesByPair = new HashMap<>();
        Map<Object, Object> newIdentities = new HashMap<>();
        boolean hasChanged = values.keySet().retainAll(other.values.keySet());
        other.lastWriters.forEach((location, writer) -> {
            if (!Objects.equals(values.get(location), other.values.get(location)) || !values.containsKey(location)) {
                lastWriters.put(location, writer);
            }
        });
        for (Map.Entry<Object, SymbolicValue> entry : values.entrySet()) {
            SymbolicValue left = entry.getValue();
            SymbolicValue right = Objects.requireNonNull(other.values.get(entry.getKey()));
            boolean staysConstant = left.isConstant() && left.identity().equals(right.identity());
            // Each meet creates new identities, so values of different loop iterations never compare equal.
            Object identity = identitiesByPair.computeIfAbsent(
                    new IdentityPair(left.identity(), right.identity()),
                    pair -> staysConstant ? left.identity() : new Object());
            hasChanged |= !newIdentities
                            .computeIfAbsent(left.identity(), _ -> identity)
                            .equals(identity)
                    || right.bytes() < left.bytes()
                    || left.isConstant() != staysConstant;
            entry.setValue(new SymbolicValue(identity, left.bytes()).truncateTo(right.bytes()));
        }
        return hasChanged;
    }
}
