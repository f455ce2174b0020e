package sysy.ir;

/** A parameter of a function: an {@code i32}, a {@code float} or a pointer. */
public final class Parameter extends Value {
    private final Function function;
    private final int index;

    Parameter(Function function, int index, Type type) {
        super(type);
        this.function = function;
        this.index = index;
    }

    public Function function() {
        return function;
    }

    public int index() {
        return index;
    }

    @Override
    public String toString() {
        return "%arg" + index;
    }
}
