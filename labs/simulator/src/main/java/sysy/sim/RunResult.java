package sysy.sim;

import java.util.Optional;

/**
 * The termination status, statistics and execution profile of one run.
 *
 * @param exitCode what {@code main} returned, from 0 to 255; 0 unless the program exited
 * @param fault the cause and location of abnormal termination, fuel exhaustion included; empty on a normal exit
 */
public record RunResult(Outcome outcome, int exitCode, Optional<Fault> fault, Stats stats, ExecutionCounts counts) {}
