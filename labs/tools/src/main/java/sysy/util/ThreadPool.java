package sysy.util;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.function.Consumer;
import java.util.function.Function;

/** A fixed-size thread pool that starts tasks in FIFO order. */
public final class ThreadPool implements AutoCloseable {
    /** The front end recurses as deeply as a program nests. */
    private static final long STACK_BYTES = 256L << 20;

    private final int size;
    private final ExecutorService executor;

    public ThreadPool(int size) {
        this.size = size;
        executor = Executors.newFixedThreadPool(size, runnable -> {
            Thread thread = new Thread(null, runnable, "grader", STACK_BYTES);
            thread.setDaemon(true);
            return thread;
        });
    }

    public int size() {
        return size;
    }

    public <T> Future<T> submit(Callable<T> task) {
        return executor.submit(task);
    }

    /**
     * Applies {@code mapper} to {@code items} in parallel. Passes each result to {@code resultConsumer} in input order, as soon
     * as it is available.
     */
    public <T, R> List<R> map(List<T> items, Function<T, R> mapper, Consumer<R> resultConsumer) {
        List<Future<R>> futures =
                items.stream().map(item -> submit(() -> mapper.apply(item))).toList();
        List<R> results = new ArrayList<>();
        for (Future<R> future : futures) {
            R result = await(future);
            resultConsumer.accept(result);
            results.add(result);
        }
        return results;
    }

    public <T, R> List<R> map(List<T> items, Function<T, R> mapper) {
        return map(items, mapper, result -> {});
    }

    /** Waits for {@code future} and returns its result, or rethrows the task's exception unchecked. */
    public static <T> T await(Future<T> future) {
        try {
            return future.get();
        } catch (ExecutionException e) {
            throw e.getCause() instanceof RuntimeException cause ? cause : new IllegalStateException(e.getCause());
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new IllegalStateException(e);
        }
    }

    @Override
    public void close() {
        executor.shutdownNow();
    }
}
