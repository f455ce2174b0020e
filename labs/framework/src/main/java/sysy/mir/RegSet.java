package sysy.mir;

import java.util.Arrays;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.Iterator;
import java.util.List;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import sysy.aarch64.PhysReg;
import sysy.aarch64.PhysRegs;
import sysy.aarch64.Reg;

/**
 * An immutable set of registers, ordered by {@link Reg#index}. It is a sorted array, so time and space depend on
 * the number of members and not on the function's register count: live sets are sparse in large functions.
 */
public final class RegSet implements Iterable<Reg> {
    public static final RegSet EMPTY = new RegSet(new Reg[0]);

    private final Reg[] regs;

    private RegSet(Reg[] regs) {
        this.regs = regs;
    }

    public static RegSet of(Collection<? extends Reg> regs) {
        Reg[] sorted = regs.toArray(new Reg[0]);
        Arrays.sort(sorted, Comparator.comparingInt(Reg::index));
        int count = 0;
        for (Reg reg : sorted) {
            if (count == 0 || sorted[count - 1].index() != reg.index()) {
                sorted[count++] = reg;
            }
        }
        return new RegSet(Arrays.copyOf(sorted, count));
    }

    public int size() {
        return regs.length;
    }

    public boolean isEmpty() {
        return regs.length == 0;
    }

    public boolean contains(Reg reg) {
        int low = 0;
        int high = regs.length;
        while (low < high) {
            int middle = (low + high) >>> 1;
            if (regs[middle].index() < reg.index()) {
                low = middle + 1;
            } else {
                high = middle;
            }
        }
        return low < regs.length && regs[low].index() == reg.index();
    }

    public RegSet union(RegSet other) {
        return isEmpty() ? other : merge(other, true);
    }

    public RegSet minus(RegSet other) {
        return merge(other, false);
    }

    private RegSet merge(RegSet other, boolean isUnion) {
        Reg[] merged = new Reg[regs.length + (isUnion ? other.regs.length : 0)];
        int count = 0;
        int i = 0;
        int j = 0;
        while (i < regs.length || (isUnion && j < other.regs.length)) {
            int leftRegIndex = i < regs.length ? regs[i].index() : Integer.MAX_VALUE;
            int rightRegIndex = j < other.regs.length ? other.regs[j].index() : Integer.MAX_VALUE;
            if (leftRegIndex < rightRegIndex || isUnion) {
                merged[count++] = leftRegIndex < rightRegIndex ? regs[i] : other.regs[j];
            }
            i += leftRegIndex <= rightRegIndex ? 1 : 0;
            j += rightRegIndex <= leftRegIndex ? 1 : 0;
        }
        return count == regs.length ? this : new RegSet(Arrays.copyOf(merged, count));
    }

    public List<Reg> toList() {
        return Collections.unmodifiableList(Arrays.asList(regs));
    }

    /** Returns the physical registers in the set. */
    public PhysRegs physical() {
        PhysRegs set = PhysRegs.NONE;
        for (int i = 0; i < regs.length && regs[i] instanceof PhysReg reg; i++) {
            set = set.plus(reg);
        }
        return set;
    }

    @Override
    public Iterator<Reg> iterator() {
        return toList().iterator();
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof RegSet set && Arrays.equals(regs, set.regs);
    }

    @Override
    public int hashCode() {
        return Arrays.stream(regs).mapToInt(Reg::index).sum();
    }

    @Override
    public String toString() {
        return Arrays.stream(regs).map(Reg::toString).collect(Collectors.joining(", ", "{", "}"));
    }
}
