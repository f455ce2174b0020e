package sysy.task;

import java.util.Locale;
import java.util.Optional;
import java.util.function.Consumer;
import sysy.machine.Cpu;
import sysy.mir.Cfg;
import sysy.mir.Liveness;
import sysy.mir.RegisterFile;

/**
 * The target description and the services that are available to a task.
 *
 * @param registers the allocatable registers
 * @param cpu the CPU to tune for
 * @param analysis the implementation that {@link #liveness} calls
 * @param logger the receiver of {@link #log} messages; empty if logging is disabled
 */
public record Context(RegisterFile registers, Cpu cpu, LivenessAnalysis analysis, Optional<Consumer<String>> logger) {
    /**
     * Computes liveness for {@code cfg}, without caching. Uses this track's analysis, or the baseline's if that is
     * a stub.
     */
    public Liveness liveness(Cfg cfg) {
        return analysis.analyze(cfg);
    }

    /**
     * Logs a message for {@code sysyc --log}, formatted as by {@link String#format}. Formats nothing if logging is
     * disabled.
     */
    @SuppressWarnings("AnnotateFormatMethod") // Students do not have Error Prone's annotations.
    public void log(String format, Object... arguments) {
        logger.ifPresent(sink -> sink.accept(String.format(Locale.ROOT, format, arguments)));
    }

    public Context withRegisters(RegisterFile file) {
        return new Context(file, cpu, analysis, logger);
    }
}
