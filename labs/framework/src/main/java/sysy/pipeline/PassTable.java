package sysy.pipeline;

import java.util.List;

/**
 * The IR passes of one optimization level. {@link O1PassTable} is the framework's. A track supplies one for {@code -O2}
 * with {@code @AutoService(PassTable.class)}; without one, {@code -O2} runs the table of {@code -O1}.
 */
public interface PassTable {
    /** Returns one element for each run, in order. */
    List<BuiltinPass> getPasses();

    List<OrderingConstraint> getConstraints();
}
