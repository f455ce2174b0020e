package sysy.grader.sandbox;

import java.time.Duration;
import java.util.List;
import sysy.grader.suite.PassOutput;
import sysy.grader.suite.TestStatus;

/**
 * A worker's response to one request.
 *
 * @param status {@link TestStatus#PASSED} if there is an output to validate
 * @param text the task's output, or else the error message
 * @param debugOutput a prefix of the submission's debug output
 * @param lastPass the last pass that the worker reported as running
 * @param meteredTime the metered time; the limit after a timeout, and zero if the JVM exited
 * @param passOutputs empty unless the request was traced
 */
public record WorkerResponse(
        TestStatus status,
        String text,
        String debugOutput,
        String lastPass,
        Duration meteredTime,
        List<PassOutput> passOutputs) {
    /** Returns a response with no debug output, pass information or metered time. */
    public static WorkerResponse of(TestStatus status, String text) {
        return new WorkerResponse(status, text, "", "", Duration.ZERO, List.of());
    }

    public WorkerResponse withoutText() {
        return new WorkerResponse(status, "", debugOutput, lastPass, meteredTime, passOutputs);
    }
}
