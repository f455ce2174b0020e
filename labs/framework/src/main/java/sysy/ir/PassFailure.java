package sysy.ir;

import java.util.List;
import java.util.function.Consumer;

/** Wraps an exception that a pass threw, and names the function that the pass was processing. */
public final class PassFailure extends RuntimeException {
    private static final long serialVersionUID = 1L;

    private final String function;

    private PassFailure(String function, RuntimeException cause) {
        super("in function " + function + ": " + cause, cause);
        this.function = function;
    }

    /** Applies {@code action} to each function, callees first, and wraps a runtime exception in a PassFailure. */
    public static void forEachFunction(Program program, Consumer<Function> action) {
        for (Function function : List.copyOf(program.functions())) {
            try {
                action.accept(function);
            } catch (RuntimeException e) {
                throw new PassFailure(function.symbol(), e);
            }
        }
    }

    public String function() {
        return function;
    }
}
