package sysy.check;

/**
 * A byte range of a stack frame, from {@code start} inclusive to {@code end} exclusive, relative to sp at function
 * entry.
 *
 * @param name a slot or a saved register; or {@code sp}, for an empty range at the lowest value of sp
 */
public record FrameObject(String name, long start, long end) {}
