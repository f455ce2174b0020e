package sysy.sim.interpreter;

import java.util.Arrays;

/** A stack of the simulator's own, which the program cannot reach but which counts towards its memory. */
public final class LongStack {
    private final MemoryBudget budget;
    private long[] values = new long[2048];
    private int size;

    LongStack(MemoryBudget budget) {
        this.budget = budget;
    }

    /** Gives 0, since every micro-operation has a result. */
    long push(long value, int pc) {
        if (size == values.length) {
            grow(pc);
        }
        values[size++] = value;
        return 0;
    }

    /** Pushes unless the stack would have to grow. */
    boolean tryPush(long value) {
        if (size == values.length) {
            return false;
        }
        values[size++] = value;
        return true;
    }

    long pop() {
        return values[--size];
    }

    /** The value this far below the top. */
    long peek(int depth) {
        return values[size - 1 - depth];
    }

    public int size() {
        return size;
    }

    /** For compiled code, which works on the array itself and then calls {@link #setSize}. */
    public long[] values() {
        return values;
    }

    public void setSize(int newSize) {
        size = newSize;
    }

    private void grow(int pc) {
        if (size >= 1 << 30) {
            throw new Trap(Trap.Reason.STACK_OVERFLOW, 0, pc);
        }
        // The array grows by half. It is charged double that, since it exists twice while it is copied.
        budget.charge((long) Long.BYTES * size, pc);
        values = Arrays.copyOf(values, size + size / 2);
    }

    void discard() {
        values = new long[0];
    }
}
