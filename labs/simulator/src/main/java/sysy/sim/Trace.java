package sysy.sim;

import java.util.Optional;
import java.util.function.Consumer;

/**
 * The options of an instruction trace, which lists executed instructions with the values that they write.
 * It starts once the conditions of both {@code function} and {@code step} hold.
 *
 * @param lines receives one line for each instruction
 * @param function if present, the function whose first entry starts the trace
 * @param step the number of executed instructions to skip
 * @param limit the maximum number of lines; execution continues after the last
 */
public record Trace(Consumer<String> lines, Optional<String> function, long step, long limit) {}
