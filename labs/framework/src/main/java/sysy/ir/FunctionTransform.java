package sysy.ir;

/** A transformation of one function at a time. */
public interface FunctionTransform extends ProgramTransform {
    /** Rewrites {@code function} in place. */
    void run(Function function);

    @Override
    default void run(Program program) {
        PassFailure.forEachFunction(program, this::run);
    }
}
