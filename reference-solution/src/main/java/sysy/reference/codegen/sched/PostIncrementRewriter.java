package sysy.reference.codegen.sched;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import sysy.aarch64.Address;
import sysy.aarch64.Imm;
import sysy.aarch64.Operand;
import sysy.aarch64.PhysReg;
import sysy.aarch64.Reg;
import sysy.aarch64.RegOperand;
import sysy.mir.Instr;

/**
 * Post-increment rewriting: removes the pointer increments from a loop body before scheduling, and restores them
 * afterward.
 *
 * <p>Every later access through {@code x1} depends on {@code str w0, [x1], #4}, and the writeback hides that the
 * addresses differ. Without it, each access has a constant offset from the value of {@code x1} at the loop header,
 * so {@link DependenceGraph} can disambiguate them. The increment is then subtracted from the offset of each access
 * that is scheduled after it.
 */
final class PostIncrementRewriter {
    /** The writeback access of each pointer that is incremented once and otherwise used only as a base. */
    private final Map<Reg, Instr> increments = new HashMap<>();
    /** Maps each access whose writeback was removed to its original. */
    private final Map<Instr, Instr> originals = new HashMap<>();

    private final List<Instr> normalizedBody = new ArrayList<>();

    PostIncrementRewriter(List<Instr> body, Instr branch) {
        for (Instr instr : body) {
            if (instr.accessesMemory()
                    && instr.address().writesBack()
                    && instr.address().offset() instanceof Imm) {
                increments.putIfAbsent(getBaseReg(instr), instr);
            }
        }
        branch.uses().forEach(increments::remove);
        body.forEach(this::excludeNonBaseUses);
        Set<Reg> incremented = new HashSet<>();
        for (Instr instr : body) {
            Reg base = getBaseReg(instr);
            Instr increment = increments.get(base);
            if (increment != null && instr.equals(increment)) {
                incremented.add(base);
                boolean isPreIndexed = instr.address().mode() == Address.Mode.PRE_INDEX;
                normalizedBody.add(withOffset(instr, isPreIndexed ? getOffset(increment) : 0));
                originals.put(normalizedBody.getLast(), instr);
            } else {
                normalizedBody.add(
                        increment != null && incremented.contains(base)
                                ? withOffset(instr, getOffset(instr) + getOffset(increment))
                                : instr);
            }
        }
    }

    /** Returns the loop body without the writebacks. */
    List<Instr> getNormalizedBody() {
        return normalizedBody;
    }

    /**
     * Restores the writebacks in {@code order}, a permutation of {@link #getNormalizedBody()}. Returns null if an adjusted
     * offset is not encodable.
     */
    @Nullable
    List<Instr> restoreIncrements(List<Instr> order) {
        List<Instr> code = new ArrayList<>();
        Map<Reg, Instr> appliedIncrements = new HashMap<>();
        for (Instr instr : order) {
            Instr increment = appliedIncrements.get(getBaseReg(instr));
            Instr restored = increment == null
                    ? originals.getOrDefault(instr, instr)
                    : withOffset(instr, getOffset(instr) - getOffset(increment));
            if (originals.containsKey(instr)) {
                appliedIncrements.put(getBaseReg(instr), restored);
            } else if (instr.accessesMemory()
                    && restored.opcode().problemWith(restored.operands()).isPresent()) {
                return null;
            }
            code.add(restored);
        }
        return code;
    }

    private void excludeNonBaseUses(Instr instr) {
        boolean isMovable = instr.accessesMemory()
                && (instr.address().isPlain() || instr.equals(increments.get(getBaseReg(instr))));
        for (Operand operand : instr.operands()) {
            if (!isMovable || !(operand instanceof Address)) {
                operand.forEachReg(increments::remove);
            }
        }
    }

    /** Returns the base register of {@code instr}, or the zero register if it has none. */
    private static Reg getBaseReg(Instr instr) {
        return instr.accessesMemory() && instr.address().base() instanceof RegOperand base ? base.reg() : PhysReg.ZR;
    }

    private static long getOffset(Instr access) {
        return access.address().displacement();
    }

    private static Instr withOffset(Instr access, long offset) {
        return access.withAddress(Address.of(access.address().base(), offset));
    }
}
