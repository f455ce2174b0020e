package sysy.fuzz;

import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import sysy.fuzz.generator.GeneratedProgram;

/**
 * Greedy test-case reduction. Accepts every edit after which the program is still well defined and still fails,
 * until it reaches a fixed point.
 */
final class Reducer {
    private final Predicate<FuzzCase> stillFails;
    private final Set<String> testedPrograms = new HashSet<>();
    private FuzzCase smallest;

    private Reducer(FuzzCase fuzzCase, Predicate<FuzzCase> stillFails) {
        this.stillFails = stillFails;
        smallest = fuzzCase;
    }

    static FuzzCase reduce(FuzzCase fuzzCase, Predicate<FuzzCase> stillFails) {
        Reducer reducer = new Reducer(fuzzCase, stillFails);
        boolean hasShrunk = true;
        while (hasShrunk) {
            // Fine edits are numerous, so they are tried only when no coarse edit succeeds.
            hasShrunk = reducer.runPass(ReductionPasses::findCoarseEdits)
                    || reducer.runPass(ReductionPasses::findFineEdits);
        }
        return reducer.smallest;
    }

    /**
     * Tries the edits of one pass, and returns whether any was accepted. After an accepted edit, it resumes at the
     * same index in the recomputed list, since rejected edits are likely to be rejected again.
     */
    private boolean runPass(Function<String, List<ReductionPasses.Edit>> pass) {
        FuzzCase before = smallest;
        List<ReductionPasses.Edit> edits = pass.apply(smallest.generated().program());
        int index = 0;
        while (index < edits.size()) {
            if (tryEdit(edits.get(index))) {
                edits = pass.apply(smallest.generated().program());
            } else {
                index++;
            }
        }
        return !smallest.equals(before);
    }

    private boolean tryEdit(ReductionPasses.Edit edit) {
        GeneratedProgram candidate = edit.applyTo(smallest.generated());
        if (!testedPrograms.add(candidate.program())) {
            return false;
        }
        Optional<FuzzCase> smaller = FuzzCase.of(candidate).filter(stillFails);
        smallest = smaller.orElse(smallest);
        return smaller.isPresent();
    }
}
