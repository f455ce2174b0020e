package sysy.reference.codegen.regalloc.linearscan;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import sysy.aarch64.PhysReg;
import sysy.aarch64.Reg;
import sysy.reference.codegen.regalloc.LiveInterval;

/** Orders the registers for an interval so that those which would save a move come first. */
final class RegisterHints {
    /** A long interval can have thousands of copies. Only the first few are likely to be in the part being allocated. */
    private static final int MAX_HINT_COUNT = 8;

    private final boolean followsCopies;
    private final Map<Reg, PhysReg> lastAssigned = new HashMap<>();

    RegisterHints(boolean followsCopies) {
        this.followsCopies = followsCopies;
    }

    void recordAssignment(SplitInterval interval, PhysReg reg) {
        lastAssigned.put(interval.getParent().getReg(), reg);
    }

    List<PhysReg> orderRegisters(SplitInterval interval, List<PhysReg> registers, Predicate<PhysReg> needsSave) {
        Set<PhysReg> ordered = new LinkedHashSet<>();
        Consumer<@Nullable PhysReg> prefer = reg -> {
            if (reg != null && registers.contains(reg)) {
                ordered.add(reg);
            }
        };
        // Reusing the register of the previous part saves moves on the edges that bypass the split.
        prefer.accept(lastAssigned.get(interval.getParent().getReg()));
        List<LiveInterval.Copy> copies =
                followsCopies ? interval.getParent().getCopies(interval.getStart(), interval.getEnd()) : List.of();
        copies.stream()
                .limit(MAX_HINT_COUNT)
                .sorted(Comparator.comparingDouble(LiveInterval.Copy::frequency).reversed())
                .forEach(copy ->
                        prefer.accept(copy.other() instanceof PhysReg fixed ? fixed : lastAssigned.get(copy.other())));
        registers.stream().filter(reg -> !needsSave.test(reg)).forEach(ordered::add);
        ordered.addAll(registers);
        return new ArrayList<>(ordered);
    }
}
