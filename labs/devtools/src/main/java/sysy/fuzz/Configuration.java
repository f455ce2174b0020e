package sysy.fuzz;

import java.util.ArrayList;
import java.util.List;
import sysy.fuzz.generator.RandomSource;
import sysy.machine.Cpu;
import sysy.mir.RegisterFile;
import sysy.pipeline.Options;
import sysy.task.RegisterAllocator;
import sysy.task.Scheduler;

/**
 * The compiler configuration of a fuzz run.
 *
 * @param flags the command-line arguments that are equivalent to {@code options}
 */
public record Configuration(Options options, List<String> flags) {
    private static final List<Integer> LEVELS = List.of(0, 1, 1, 2, 2, 2);

    /** Returns a copy with a random value for each fuzzed option that {@code flags} does not set. */
    Configuration randomize(RandomSource random) {
        int level = random.pick(LEVELS);
        int registerCount = random.nextIntBetween(RegisterFile.MINIMUM, random.nextBoolean(60) ? 12 : 32);
        Cpu cpu = random.pick(List.of(Cpu.values()));
        String allocator = pickName(
                random,
                options.track().load(RegisterAllocator.class).stream()
                        .map(RegisterAllocator::name)
                        .toList());
        String scheduler = pickName(
                random,
                options.track().load(Scheduler.class).stream()
                        .map(Scheduler::name)
                        .toList());
        boolean limitsRegisters = random.nextBoolean(75);
        boolean hasPlainCalls = random.nextBoolean(25);

        Configuration result = withDefaultOption("-O", String.valueOf(level), options.withLevel(level));
        if (!allocator.isEmpty()) {
            result = result.withDefaultOption("--regalloc=", allocator, result.options.withAllocator(allocator));
        }
        if (!scheduler.isEmpty()) {
            result = result.withDefaultOption("--scheduler=", scheduler, result.options.withScheduler(scheduler));
        }
        RegisterFile limitedRegisters = options.registers().limitedTo(registerCount);
        if (limitsRegisters && limitedRegisters.shortage().isEmpty()) {
            result = result.withDefaultOption(
                    "--regs=", String.valueOf(registerCount), result.options.withRegisters(limitedRegisters));
        }
        if (hasPlainCalls) {
            result = result.withDefaultOption("--plain-calls", "", result.options.withExactClobbers(false));
        }
        result = result.withDefaultOption("--cpu=", cpu.toString(), result.options.withCpu(cpu));
        return result.withDefaultOption("--verify-each", "", result.options.withVerifyEach(true));
    }

    private static String pickName(RandomSource random, List<String> names) {
        return names.isEmpty() ? "" : random.pick(names);
    }

    /** Returns this configuration if {@code flags} already sets {@code option}, and otherwise one that adds it. */
    private Configuration withDefaultOption(String option, String value, Options newOptions) {
        if (flags.stream().anyMatch(flag -> flag.startsWith(option))) {
            return this;
        }
        List<String> newFlags = new ArrayList<>(flags);
        newFlags.add(option + value);
        return new Configuration(newOptions, newFlags);
    }

    @Override
    public String toString() {
        return String.join(" ", flags);
    }
}
