package sysy.student.allocate;

import com.google.auto.service.AutoService;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import sysy.aarch64.PhysReg;
import sysy.aarch64.Reg;
import sysy.aarch64.VirtualReg;
import sysy.mir.Block;
import sysy.mir.Cfg;
import sysy.mir.Instr;
import sysy.mir.LiveSet;
import sysy.mir.Liveness;
import sysy.mir.MirFunction;
import sysy.task.Context;
import sysy.task.RegisterAllocator;

/**
 * Linear scan as Poletto and Sarkar describe it: one interval for each register, with no holes, hints or weights. When
 * registers run out, the interval that ends last is spilled, and the scan is repeated on the rewritten code.
 */
@AutoService(RegisterAllocator.class)
public final class PolettoSarkar implements RegisterAllocator {
    /** Instruction i reads at position 2i and writes at 2i + 1. Both ends are included. */
    private record Interval(VirtualReg reg, int start, int end) {
        Interval hull(Interval other) {
            return new Interval(reg, Math.min(start, other.start), Math.max(end, other.end));
        }

        boolean meets(BitSet positions) {
            int next = positions.nextSetBit(start);
            return next >= 0 && next <= end;
        }
    }

    @Override
    public String name() {
        return "linear-scan";
    }

    @Override
    public void allocate(MirFunction function, Context context) {
        SpillEverywhere spiller = new SpillEverywhere(function);
        while (true) {
            Map<Reg, BitSet> fixed = new HashMap<>();
            context.registers().regs().forEach(reg -> fixed.put(reg, new BitSet()));
            Map<Reg, PhysReg> assigned = new HashMap<>();
            List<VirtualReg> spilled = scan(intervals(function, context, fixed), fixed, context, spiller, assigned);
            if (spilled.isEmpty()) {
                spiller.rename(assigned);
                return;
            }
            spiller.spill(spilled);
        }
    }

    /** By start. Also notes in {@code fixed} where each physical register is taken. */
    private static List<Interval> intervals(MirFunction function, Context context, Map<Reg, BitSet> fixed) {
        Liveness liveness = context.liveness(Cfg.of(function));
        Map<Reg, Interval> intervals = new LinkedHashMap<>();
        LiveSet live = new LiveSet(function);
        int first = 0;
        for (Block block : function.blocks()) {
            live.reset(liveness.liveOut(block));
            for (int i = block.instructions().size() - 1; i >= 0; i--) {
                Instr instr = block.instructions().get(i);
                int position = 2 * (first + i);
                cover(live, position + 1, intervals, fixed);
                cover(instr.defs(), position + 1, intervals, fixed);
                cover(instr.clobbers(), position + 1, intervals, fixed);
                live.stepBack(instr);
                cover(live, position, intervals, fixed);
            }
            first += block.instructions().size();
        }
        return intervals.values().stream().sorted(Comparator.comparingInt(Interval::start)).toList();
    }

    private static void cover(
            Iterable<? extends Reg> regs, int position, Map<Reg, Interval> intervals, Map<Reg, BitSet> fixed) {
        for (Reg reg : regs) {
            if (reg instanceof VirtualReg virtual) {
                intervals.merge(reg, new Interval(virtual, position, position), Interval::hull);
            } else if (fixed.containsKey(reg)) {
                fixed.get(reg).set(position);
            }
        }
    }

    private static List<VirtualReg> scan(
            List<Interval> intervals,
            Map<Reg, BitSet> fixed,
            Context context,
            SpillEverywhere spiller,
            Map<Reg, PhysReg> assigned) {
        List<VirtualReg> spilled = new ArrayList<>();
        Map<PhysReg, Interval> active = new LinkedHashMap<>();
        for (Interval current : intervals) {
            active.values().removeIf(old -> old.end() < current.start());
            List<PhysReg> usable = context.registers().of(current.reg().regClass()).stream()
                    .filter(reg -> !current.meets(fixed.get(reg)))
                    .toList();
            PhysReg choice = usable.stream().filter(reg -> !active.containsKey(reg)).findFirst().orElse(null);
            if (choice == null) {
                choice = usable.stream()
                        .filter(reg -> !spiller.isTemporary(active.get(reg).reg()))
                        .max(Comparator.comparingInt(reg -> active.get(reg).end()))
                        .filter(reg -> active.get(reg).end() > current.end() || spiller.isTemporary(current.reg()))
                        .orElse(null);
                spilled.add(choice == null ? current.reg() : active.get(choice).reg());
            }
            if (choice != null) {
                active.put(choice, current);
                assigned.put(current.reg(), choice);
            }
        }
        return spilled;
    }
}
