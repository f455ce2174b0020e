package sysy.sim.jit;

import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import sysy.sim.interpreter.MachineState;
import sysy.sim.uop.MicroOpcode;
import sysy.sim.uop.Poison;
import sysy.sim.uop.TranslatedProgram;
import sysy.sim.uop.Uop;

/**
 * Dataflow analyses for guard elimination and liveness. Compiled code computes only with defined values: it guards
 * a cell that may be poison with a side exit. A forward analysis finds the cells known to be defined, which need no
 * guard. Two backward analyses find the cells to guard once on entry, and the dead cells.
 */
final class RegionDataflow {
    final BitSet referenced = new BitSet();
    final BitSet written = new BitSet();

    /** The cells that are guarded against poison on entry. */
    final BitSet guardedOnEntry;

    private final MachineState machine;
    private final TranslatedProgram code;
    private final CompilationRegion region;
    private final Map<Integer, BitSet> live;
    private final Map<Integer, BitSet> defined = new HashMap<>();

    /** The machine must be at the head of the region. */
    RegionDataflow(MachineState machine, CompilationRegion region) {
        this.machine = machine;
        this.code = machine.code;
        long[] cells = machine.cells;
        this.region = region;
        BitSet constants = new BitSet();
        for (JitBlock block : region.getBlocks()) {
            for (int pc = block.start(); pc < block.end(); pc++) {
                Uop uop = code.uops()[pc];
                written.set(uop.d());
                for (int cell : List.of(uop.d(), uop.a(), uop.b(), uop.c())) {
                    (code.constants().get(cell) ? constants : referenced).set(cell);
                }
            }
        }
        written.andNot(code.temporaries());
        referenced.andNot(code.temporaries());
        referenced.set(code.spCell());
        JitBlock head = region.getHead();
        live = solveBackwards(false);
        guardedOnEntry = copySet(solveBackwards(true), head);
        guardedOnEntry.and(referenced);
        BitSet known = (BitSet) guardedOnEntry.clone();
        known.or(constants);
        ((BitSet) known.clone())
                .stream()
                        .filter(cell -> constants.get(cell) ? Poison.is(cells[cell]) : Poison.mayBe(cells[cell]))
                        .forEach(known::clear);
        guardedOnEntry.and(known);
        guardedOnEntry.clear(code.spCell());
        known.set(code.spCell());
        defined.put(head.start(), known);
        solveForwards();
    }

    /** Returns the inputs that must be known to be defined before {@code uop} executes. */
    static List<Integer> getGuardedInputs(Uop uop) {
        if (uop.op().needsValues()) {
            return uop.inputs();
        }
        return uop.op() == MicroOpcode.SELECT ? List.of(uop.c()) : List.of();
    }

    /** Applies the transfer function of micro-op {@code pc} to {@code known}, the set of defined cells. */
    void applyTransfer(int pc, BitSet known) {
        Uop uop = code.uops()[pc];
        getGuardedInputs(uop).forEach(known::set);
        boolean isDefined = switch (uop.op()) {
            case COPY32, COPY64, HIGH -> known.get(uop.a());
            case SELECT, PACK -> known.get(uop.a()) && known.get(uop.b());
            case DEFINE, SET_SP, LIBRARY -> true;
            case LOAD32, LOAD64 ->
                MemoryAccessEmitter.handles(machine, pc) && !MemoryAccessEmitter.movesToken(machine, pc);
            default -> uop.op().computes();
        };
        known.set(uop.d(), isDefined);
    }

    BitSet getDefinedIn(JitBlock block) {
        return copySet(defined, block);
    }

    /** Returns the cells that the region writes and that are not live-in at {@code block}. */
    BitSet computeDeadIn(JitBlock block) {
        BitSet dead = (BitSet) written.clone();
        dead.andNot(copySet(live, block));
        dead.clear(code.spCell()); // Every store check reads sp.
        return dead;
    }

    /** Returns, for each micro-op of {@code block}, the inputs of which it is the last use. */
    List<BitSet> computeLastUses(JitBlock block) {
        BitSet cells = computeLiveOut(block, live, false);
        BitSet[] reads = new BitSet[block.end() - block.start()];
        for (int pc = block.end() - 1; pc >= block.start(); pc--) {
            Uop uop = code.uops()[pc];
            BitSet last = new BitSet();
            uop.inputs().forEach(last::set);
            last.and(written);
            last.andNot(cells);
            last.clear(uop.d());
            last.clear(code.spCell());
            reads[pc - block.start()] = last;
            cells.clear(uop.d());
            uop.inputs().forEach(cells::set);
        }
        return List.of(reads);
    }

    private BitSet computeLiveOut(JitBlock block, Map<Integer, BitSet> liveIn, boolean onlyGuarded) {
        BitSet cells = new BitSet();
        if (!onlyGuarded && region.hasExit(block)) {
            cells.or(written);
            if (block.endsSegment()) {
                cells.andNot(code.computeDeadOut(block.segment()));
            }
        }
        region.getSuccessors(block).forEach(successor -> cells.or(copySet(liveIn, successor)));
        return cells;
    }

    private void solveForwards() {
        for (boolean changed = true; changed; ) {
            changed = false;
            for (JitBlock block : region.getBlocks()) {
                BitSet known = getDefinedIn(block);
                for (int pc = block.start(); pc < block.end(); pc++) {
                    applyTransfer(pc, known);
                }
                for (JitBlock successor : region.getSuccessors(block)) {
                    BitSet met = (BitSet) known.clone();
                    met.and(defined.getOrDefault(successor.start(), known));
                    changed |= !met.equals(defined.put(successor.start(), met));
                }
            }
        }
    }

    /**
     * Computes the live-in sets. With {@code onlyGuarded}, only guarded inputs count as uses; otherwise all inputs
     * and the uses outside the region do.
     */
    private Map<Integer, BitSet> solveBackwards(boolean onlyGuarded) {
        Map<Integer, BitSet> liveIn = new HashMap<>();
        for (boolean changed = true; changed; ) {
            changed = false;
            for (int i = region.getBlocks().size() - 1; i >= 0; i--) {
                JitBlock block = region.getBlocks().get(i);
                BitSet cells = computeLiveOut(block, liveIn, onlyGuarded);
                for (int pc = block.end() - 1; pc >= block.start(); pc--) {
                    Uop uop = code.uops()[pc];
                    cells.clear(uop.d());
                    (onlyGuarded ? getGuardedInputs(uop) : uop.inputs()).forEach(cells::set);
                }
                changed |= !cells.equals(liveIn.put(block.start(), cells));
            }
        }
        return liveIn;
    }

    private static BitSet copySet(Map<Integer, BitSet> sets, JitBlock block) {
        return (BitSet) sets.getOrDefault(block.start(), new BitSet()).clone();
    }
}
