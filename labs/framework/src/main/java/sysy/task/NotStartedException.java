package sysy.task;

/**
 * Thrown by an unimplemented task. The pipeline falls back to the baseline, and the grader reports the task as not
 * started.
 */
public final class NotStartedException extends RuntimeException {
    private static final long serialVersionUID = 1L;

    public NotStartedException() {
        super("this task is still a stub");
    }
}
