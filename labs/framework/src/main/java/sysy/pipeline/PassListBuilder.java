package sysy.pipeline;

import static sysy.pipeline.O1Passes.CLEAN_FLOW;
import static sysy.pipeline.O1Passes.DEAD_CODE;
import static sysy.pipeline.O1Passes.GLOBALS;
import static sysy.pipeline.O1Passes.SIMPLIFY;

import java.util.ArrayList;
import java.util.List;

/** Collects the rows of a {@link PassTable}. */
public final class PassListBuilder {
    private final List<BuiltinPass> passes = new ArrayList<>();

    public PassListBuilder add(BuiltinPass... row) {
        passes.addAll(List.of(row));
        return this;
    }

    /** Adds a cleanup round: simplification, then {@code redundancyElimination}, then removal of what that made dead. */
    public PassListBuilder addCleanup(BuiltinPass... redundancyElimination) {
        return add(GLOBALS, SIMPLIFY, CLEAN_FLOW).add(redundancyElimination).add(SIMPLIFY, DEAD_CODE, CLEAN_FLOW);
    }

    public List<BuiltinPass> build() {
        return List.copyOf(passes);
    }
}
