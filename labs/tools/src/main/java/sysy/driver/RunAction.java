package sysy.driver;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalLong;
import sysy.machine.Cpu;
import sysy.profile.FunctionProfile;
import sysy.sim.Executable;
import sysy.sim.ExecutionCounts;
import sysy.sim.RunOptions;
import sysy.sim.RunResult;
import sysy.sim.Simulator;
import sysy.sim.Stats;
import sysy.sim.Trace;

/** Implements {@code --run}: executes the program in the simulator. */
final class RunAction {
    /** The exit status that a shell reports for a process killed by SIGABRT. */
    private static final int FAULT_STATUS = 134;

    /**
     * The exit status of {@code timeout}. A program can also return 124 or 134, so scripts should read the outcome.
     */
    private static final int OUT_OF_FUEL_STATUS = 124;

    private final SysycOptions arguments;
    private final Cpu cpu;
    private final StandardStreams streams;

    RunAction(SysycOptions arguments, Cpu cpu, StandardStreams streams) {
        this.arguments = arguments;
        this.cpu = cpu;
        this.streams = streams;
    }

    /** An executable and the function that converts its execution counts to profiles. */
    record Target(
            Executable executable, java.util.function.Function<ExecutionCounts, List<FunctionProfile>> profiler) {}

    int run(Target target) throws IOException {
        RunOptions options = arguments.stats == null ? RunOptions.DEFAULT : RunOptions.DEFAULT.withCycles(cpu);
        if (arguments.fuel != null) {
            options = options.withFuel(arguments.fuel);
        }
        if (arguments.profilePeriod != null) {
            options = options.withSampling(Math.clamp(arguments.profilePeriod, 1, Integer.MAX_VALUE));
        }
        if (arguments.isTracing()) {
            options = options.withTrace(createTrace(target.executable()));
        }
        RunResult result = simulate(target.executable(), options);
        streams.out().flush();
        result.fault().ifPresent(fault -> streams.err().println("sysyc: " + fault));
        int status = switch (result.outcome()) {
            case EXITED -> result.exitCode();
            case FAULT -> FAULT_STATUS;
            case OUT_OF_FUEL -> OUT_OF_FUEL_STATUS;
        };
        if (arguments.profileOutput != null) {
            ProfileAction.addRun(arguments.profileOutput, target.profiler().apply(result.counts()));
        }
        if (arguments.stats != null) {
            OutputFiles.write(arguments.stats, formatStatsJson(result, status));
        }
        return status;
    }

    private RunResult simulate(Executable executable, RunOptions options) throws IOException {
        try {
            return Simulator.run(executable, streams.in(), streams.out(), options);
        } catch (UncheckedIOException e) {
            // A PrintStream throws nothing, so the stream that failed is the input.
            throw StandardStreams.describeInputFailure(Objects.requireNonNull(e.getCause()));
        }
    }

    private Trace createTrace(Executable executable) {
        String from = Objects.requireNonNullElse(arguments.traceFrom, "1");
        long limit = Objects.requireNonNullElse(arguments.traceLimit, Long.MAX_VALUE);
        if (from.matches("[0-9]{1,18}")) {
            return new Trace(streams.err()::println, Optional.empty(), Long.parseLong(from) - 1, limit);
        }
        List<String> functions = executable.functions();
        SysycOptions.require(
                functions.contains(from),
                "--trace-from takes a step or one of the functions that were not inlined: "
                        + String.join(", ", functions));
        return new Trace(streams.err()::println, Optional.of(from), 0, limit);
    }

    private static String formatStatsJson(RunResult result, int status) {
        Stats stats = result.stats();
        return """
                {
                  "outcome": "%s",
                  "exitCode": %s,
                  "instructions": %s,
                  "cycles": %s,
                  "loads": %s,
                  "stores": %s,
                  "spillLoads": %s,
                  "spillStores": %s,
                  "moves": %s,
                  "takenBranches": %s
                }
                """.formatted(
                        result.outcome(),
                        status,
                        stats.instructions(),
                        formatNullable(stats.cycles()),
                        stats.loads(),
                        stats.stores(),
                        formatNullable(stats.spillLoads()),
                        formatNullable(stats.spillStores()),
                        stats.moves(),
                        stats.takenBranches());
    }

    private static String formatNullable(OptionalLong count) {
        return count.isPresent() ? Long.toString(count.getAsLong()) : "null";
    }
}
