package sysy.mir;

import java.util.ArrayList;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import sysy.aarch64.Reg;

/**
 * The set of registers live at a program point, for a backward scan of a block from its live-out set. It is Briggs
 * and Torczon's sparse set: insertion, removal and lookup take constant time, and iteration is linear in the number
 * of members. Allocate one instance and reuse it.
 */
public final class LiveSet implements Iterable<Reg> {
    private final int[] denseIndexes;
    private final List<Reg> members = new ArrayList<>();

    /** Creates an empty set whose universe is the registers that {@code function} has now. */
    public LiveSet(MirFunction function) {
        denseIndexes = new int[function.regCount()];
    }

    public void reset(RegSet regs) {
        members.clear();
        regs.forEach(this::add);
    }

    /** Applies the liveness transfer function of {@code instr}: removes its defs, then adds its uses. */
    public void stepBack(Instr instr) {
        for (Reg reg : instr.defs()) {
            remove(reg);
        }
        for (Reg reg : instr.uses()) {
            add(reg);
        }
    }

    public boolean contains(Reg reg) {
        int denseIndex = denseIndexes[reg.index()];
        return denseIndex < members.size() && members.get(denseIndex).index() == reg.index();
    }

    public void add(Reg reg) {
        if (!contains(reg)) {
            denseIndexes[reg.index()] = members.size();
            members.add(reg);
        }
    }

    public void remove(Reg reg) {
        if (contains(reg)) {
            Reg last = members.getLast();
            denseIndexes[last.index()] = denseIndexes[reg.index()];
            members.set(denseIndexes[last.index()], last);
            members.removeLast();
        }
    }

    public int size() {
        return members.size();
    }

    public RegSet toRegSet() {
        return RegSet.of(members);
    }

    @Override
    public Iterator<Reg> iterator() {
        return Collections.unmodifiableList(members).iterator();
    }
}
