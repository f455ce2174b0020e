package sysy.sim;

import java.util.Optional;
import java.util.OptionalInt;
import sysy.machine.Cpu;

/**
 * The limits of one run, and what it measures. Start from {@link #DEFAULT} and change what you need.
 *
 * @param fuel the maximum number of executed instructions
 * @param outputBytes the maximum output size
 * @param memoryBytes the maximum written memory, stack included; unwritten globals do not count
 * @param cpu the core whose cycles are counted, if any
 * @param caches whether the cycle count includes cache misses
 * @param samplingPeriod if given, {@link RunResult#counts} is estimated from one sample in this many taken branches
 */
public record RunOptions(
        long fuel,
        long outputBytes,
        long memoryBytes,
        Optional<Cpu> cpu,
        boolean caches,
        Optional<Trace> trace,
        OptionalInt samplingPeriod) {
    public static final long UNLIMITED = Long.MAX_VALUE;

    /** No limit on instructions, 1 GB of output, half the JVM's heap as memory, no cycles and no trace. */
    public static final RunOptions DEFAULT = new RunOptions(
            UNLIMITED,
            1L << 30,
            Runtime.getRuntime().maxMemory() / 2,
            Optional.empty(),
            true,
            Optional.empty(),
            OptionalInt.empty());

    public RunOptions withFuel(long instructions) {
        return new RunOptions(instructions, outputBytes, memoryBytes, cpu, caches, trace, samplingPeriod);
    }

    public RunOptions withOutputBytes(long bytes) {
        return new RunOptions(fuel, bytes, memoryBytes, cpu, caches, trace, samplingPeriod);
    }

    public RunOptions withMemoryBytes(long bytes) {
        return new RunOptions(fuel, outputBytes, bytes, cpu, caches, trace, samplingPeriod);
    }

    /** Counts cycles on {@code core}, which makes the run a few times slower. */
    public RunOptions withCycles(Cpu core) {
        return new RunOptions(fuel, outputBytes, memoryBytes, Optional.of(core), caches, trace, samplingPeriod);
    }

    public RunOptions withCaches(boolean enabled) {
        return new RunOptions(fuel, outputBytes, memoryBytes, cpu, enabled, trace, samplingPeriod);
    }

    public RunOptions withTrace(Trace newTrace) {
        return new RunOptions(fuel, outputBytes, memoryBytes, cpu, caches, Optional.of(newTrace), samplingPeriod);
    }

    public RunOptions withSampling(int period) {
        return new RunOptions(fuel, outputBytes, memoryBytes, cpu, caches, trace, OptionalInt.of(period));
    }
}
