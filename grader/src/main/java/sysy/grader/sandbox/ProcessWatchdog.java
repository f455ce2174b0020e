package sysy.grader.sandbox;

import java.time.Duration;
import java.time.Instant;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import sysy.util.Subprocess;

/**
 * An external watchdog for a worker that its in-process watchdog fails to stop: one that spins in unmetered code,
 * thrashes its heap or is suspended. It counts CPU time, and wall-clock time only while the process uses no CPU at
 * all, so scheduling delay is not charged. It also kills the worker at the deadline of the whole run.
 */
final class ProcessWatchdog implements AutoCloseable {
    private static final Duration POLL_INTERVAL = Duration.ofMillis(500);
    private static final int TIMEOUT_FACTOR = 15;
    private static final Duration WARM_UP_ALLOWANCE = Duration.ofSeconds(10);

    /** Why the process was killed. */
    enum Cause {
        NONE,
        TIMEOUT,
        DEADLINE
    }

    private final CountDownLatch closed = new CountDownLatch(1);
    private final Thread thread;
    private volatile Cause cause = Cause.NONE;

    ProcessWatchdog(Process process, Duration timeout, Instant deadline) {
        Duration cpuBudget = timeout.multipliedBy(TIMEOUT_FACTOR).plus(WARM_UP_ALLOWANCE);
        thread = Thread.ofVirtual().start(() -> monitorProcess(process, cpuBudget, deadline));
    }

    private void monitorProcess(Process process, Duration cpuBudget, Instant deadline) {
        Duration elapsed = Duration.ZERO;
        Duration previousCpuTime = null;
        try {
            while (!closed.await(POLL_INTERVAL.toMillis(), TimeUnit.MILLISECONDS)) {
                Duration cpuTime = getCpuTime(process);
                Duration cpuDelta = previousCpuTime == null ? Duration.ZERO : cpuTime.minus(previousCpuTime);
                elapsed = elapsed.plus(cpuDelta.isPositive() ? cpuDelta : POLL_INTERVAL);
                previousCpuTime = cpuTime;
                boolean isTimeout = elapsed.compareTo(cpuBudget) > 0;
                if (isTimeout || Instant.now().isAfter(deadline)) {
                    cause = isTimeout ? Cause.TIMEOUT : Cause.DEADLINE;
                    Subprocess.kill(process);
                    return;
                }
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    /**
     * Returns the CPU time of {@code process} and its descendants, since a sandbox runs the JVM as a descendant.
     */
    private static Duration getCpuTime(Process process) {
        return Stream.concat(Stream.of(process.toHandle()), process.descendants())
                .flatMap(handle -> handle.info().totalCpuDuration().stream())
                .reduce(Duration.ZERO, Duration::plus);
    }

    /** Returns why the process was killed. The value does not change after {@link #close}. */
    Cause getCause() {
        return cause;
    }

    @Override
    public void close() {
        closed.countDown();
        try {
            thread.join();
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }
}
