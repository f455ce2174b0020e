package sysy.reference.codegen.sched;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import sysy.aarch64.Reg;
import sysy.aarch64.VirtualReg;
import sysy.mir.Instr;

/**
 * Coalescing hints for pre-RA scheduling: the virtual registers that each value is later copied to.
 *
 * <p>An induction variable is selected as {@code add %next, %i, #1 ... mov %i, %next}. The allocator can coalesce
 * the copy only if every other use of {@code %i} precedes the addition. The scheduler therefore treats a def of
 * {@code %next} as a def of its copy destination {@code %i} too.
 */
final class CopyHints {
    /** Bounds the transitive search: a value may pass through several join phis before the loop header's phi. */
    private static final int MAX_DESTINATIONS = 4;

    /** No hints, for use after register allocation. */
    static final CopyHints NONE = new CopyHints(List.of());

    private final Map<Reg, List<Reg>> targets = new HashMap<>();

    CopyHints(List<Instr> code) {
        for (Instr instr : code) {
            if (instr.isCopy()
                    && instr.reg(0).reg() instanceof VirtualReg to
                    && instr.reg(1).reg() instanceof VirtualReg from) {
                targets.computeIfAbsent(from, _ -> new ArrayList<>()).add(to);
            }
        }
    }

    /** Returns the registers that {@code reg} is copied to, directly or transitively. */
    List<Reg> getCopyDestinations(Reg reg) {
        if (!targets.containsKey(reg)) {
            return List.of();
        }
        List<Reg> destinations = new ArrayList<>(List.of(reg));
        for (int i = 0; i < destinations.size(); i++) {
            for (Reg target : targets.getOrDefault(destinations.get(i), List.of())) {
                if (destinations.size() > MAX_DESTINATIONS) {
                    break;
                } else if (!destinations.contains(target)) {
                    destinations.add(target);
                }
            }
        }
        return destinations.subList(1, destinations.size());
    }
}
