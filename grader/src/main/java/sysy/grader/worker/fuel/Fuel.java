package sysy.grader.worker.fuel;

import java.time.Instant;
import java.util.concurrent.TimeUnit;

/**
 * Counts the work that a worker JVM has done, and serves that count as the submission's clock. The count depends only on
 * the bytecode that executed, so it is the same on any machine and under any load.
 *
 * <p>The state is static because instrumented code has no object to reach it through. The JVM's own start-up calls this
 * class, so it must have no static initializer.
 */
public final class Fuel {
    /** One unit of fuel stands for a tenth of a nanosecond. */
    public static final long UNITS_PER_NANOSECOND = 10;

    private static final long CLOCK_READ_COST = 50 * UNITS_PER_NANOSECOND;

    /** Longer than any limit, and short enough not to overflow the counter. */
    private static final long MAX_SLEEP_NANOS = 10_000_000_000_000_000L;

    /** The units consumed so far. Instrumented code reads and writes this field directly. */
    public static long consumed;

    /** The value of {@link #consumed} at which the current request times out. */
    public static volatile long limit;

    private Fuel() {}

    /** Charges for allocating or copying {@code count} array elements. */
    public static void chargeElements(int count) {
        consumed += count > 0 ? count : 0;
    }

    /** Charges for an array with {@code dimensionCount} allocated dimensions. All its rows have the same length. */
    public static void chargeArray(Object array, int dimensionCount) {
        int length = java.lang.reflect.Array.getLength(array);
        consumed += length;
        for (int i = 0; dimensionCount > 1 && i < length; i++) {
            chargeArray(((Object[]) array)[i], dimensionCount - 1);
        }
    }

    // Instrumented code calls each method below instead of the JDK's method of the same name.

    public static long nanoTime() {
        consumed += CLOCK_READ_COST;
        return consumed / UNITS_PER_NANOSECOND;
    }

    public static long currentTimeMillis() {
        return nanoTime() / 1_000_000;
    }

    public static Instant now() {
        return Instant.ofEpochSecond(0, nanoTime());
    }

    public static void sleep(long millis) throws InterruptedException {
        sleep(TimeUnit.MILLISECONDS, millis);
    }

    public static void sleep(long millis, int nanos) throws InterruptedException {
        sleep(TimeUnit.MILLISECONDS, millis);
        sleep(TimeUnit.NANOSECONDS, nanos);
    }

    public static void sleep(java.time.Duration duration) throws InterruptedException {
        sleep(TimeUnit.NANOSECONDS, TimeUnit.NANOSECONDS.convert(duration));
    }

    /**
     * Charges the duration. The thread really sleeps only if another thread of the task could use that time, or if the
     * limit is exceeded, so that the timeout's stack trace shows the call.
     */
    public static void sleep(TimeUnit unit, long duration) throws InterruptedException {
        consumed += Math.clamp(unit.toNanos(duration), 0, MAX_SLEEP_NANOS) * UNITS_PER_NANOSECOND;
        if (consumed > limit || Thread.activeCount() > 1) {
            unit.sleep(duration);
        }
    }

    public static void parkNanos(long nanos) {
        try {
            sleep(TimeUnit.NANOSECONDS, nanos);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }
}
