package sysy.task;

import java.util.List;
import sysy.mir.MirFunction;

/** Block placement: orders the basic blocks of a function to reduce the number of taken branches. */
public interface BlockLayout {
    /** Reorders the blocks of {@code function}, keeping the entry first, and updates their terminators to match. */
    void arrange(MirFunction function, Context context);

    /** Function ordering: returns {@code functions}, whose blocks are already placed, in emission order. */
    default List<MirFunction> order(List<MirFunction> functions) {
        return functions;
    }
}
