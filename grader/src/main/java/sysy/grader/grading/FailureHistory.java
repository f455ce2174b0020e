package sysy.grader.grading;

import sysy.grader.suite.TestStatus;

/** The failures of one task that ended its worker's JVM. They bound the time that a broken task takes to grade. */
record FailureHistory(int crashCount, int consecutiveExhaustions) {
    static final FailureHistory EMPTY = new FailureHistory(0, 0);

    /** An exit or an output flood is a crash. A timeout or a full heap is an exhaustion, and any other result resets those. */
    FailureHistory withResult(TestStatus status) {
        return switch (status) {
            case EXIT, OUTPUT_FLOOD -> new FailureHistory(crashCount + 1, 0);
            case TIMEOUT, OUT_OF_MEMORY -> new FailureHistory(crashCount, consecutiveExhaustions + 1);
            default -> new FailureHistory(crashCount, 0);
        };
    }
}
