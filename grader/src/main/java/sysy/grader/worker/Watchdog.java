package sysy.grader.worker;

import java.time.Duration;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import sysy.grader.worker.fuel.Fuel;

/**
 * Enforces the time limit of each request. A request times out if and only if its {@link Fuel} exceeds the limit, so
 * polling decides only how soon an endless loop is stopped. The polling thread calls no instrumented code and loads no
 * class, since that would change the fuel count and the identity hashes of the task.
 */
final class Watchdog {
    private static final long POLL_MILLIS = 20;

    /** A running request may be this far over its limit, because fuel for class loading is refunded afterwards. */
    private static final long REFUND_ALLOWANCE = 100_000_000 * Fuel.UNITS_PER_NANOSECOND;

    /** A request that makes no progress for this many times its limit is deadlocked. */
    private static final int BLOCKED_FACTOR = 2;

    private static final class Budget {
        private final long startFuel = Fuel.consumed;
        private final long maxBlockedMillis;
        private long polledFuel;
        private long blockedMillis;

        Budget(Duration limit) {
            this.maxBlockedMillis = BLOCKED_FACTOR * limit.toMillis();
        }

        boolean isExceeded(Thread.State state) {
            long fuel = Fuel.consumed;
            if (state != Thread.State.RUNNABLE && fuel == polledFuel) {
                blockedMillis += POLL_MILLIS;
            }
            polledFuel = fuel;
            return fuel - REFUND_ALLOWANCE > Fuel.limit || blockedMillis > maxBlockedMillis;
        }
    }

    private volatile @Nullable Budget current;

    /** Call this before the task's thread starts. */
    Watchdog() throws InterruptedException {
        // This loads every class that polling needs.
        new Budget(Duration.ZERO).isExceeded(Thread.currentThread().getState());
        Thread.currentThread().join(1);
    }

    void start(Duration limit) {
        Budget budget = new Budget(limit);
        Fuel.limit = budget.startFuel + limit.toNanos() * Fuel.UNITS_PER_NANOSECOND;
        current = budget;
    }

    /** Returns the metered time of the request. */
    Duration stop() {
        long fuel = Fuel.consumed - Objects.requireNonNull(current).startFuel;
        current = null;
        return Duration.ofNanos(fuel / Fuel.UNITS_PER_NANOSECOND);
    }

    /** Waits until the thread ends or a request times out, and returns true in the second case. */
    boolean waitForTimeout(Thread thread) throws InterruptedException {
        while (thread.isAlive()) {
            Budget budget = current;
            if (budget != null && budget.isExceeded(thread.getState())) {
                return true;
            }
            thread.join(POLL_MILLIS);
        }
        return false;
    }
}
