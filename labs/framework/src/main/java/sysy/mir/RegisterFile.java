package sysy.mir;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import sysy.aarch64.Abi;
import sysy.aarch64.PhysReg;
import sysy.aarch64.PhysRegs;
import sysy.aarch64.Reg;
import sysy.aarch64.RegClass;

/**
 * The allocatable physical registers. Code may also use other registers where the calling convention requires them,
 * as in {@code mov w7, %w3} before a call. Such precolored operands stay unchanged.
 */
public record RegisterFile(PhysRegs regs) {
    /** The minimum supported number of allocatable registers in each class. */
    public static final int MINIMUM = 6;

    /** All registers except sp and x18: 30 integer and 32 float registers. */
    public static final RegisterFile FULL =
            new RegisterFile(PhysRegs.range(PhysReg.X0, PhysReg.V31).minus(Abi.PLATFORM));

    /**
     * Returns the allocation order of {@code regClass}: caller-saved registers first, since the prologue need not
     * save them.
     */
    public List<PhysReg> of(RegClass regClass) {
        PhysRegs classRegs = regs.intersect(PhysRegs.of(regClass));
        List<PhysReg> ordered = classRegs.minus(Abi.PRESERVED).toList();
        ordered.addAll(classRegs.intersect(Abi.PRESERVED).toList());
        return ordered;
    }

    public boolean contains(Reg reg) {
        return regs.contains(reg);
    }

    public RegisterFile without(PhysRegs reserved) {
        return new RegisterFile(regs.minus(reserved));
    }

    /**
     * Returns a subset with at most {@code count} registers per class, a third of them callee-saved if possible.
     */
    public RegisterFile limitedTo(int count) {
        List<PhysReg> chosen = new ArrayList<>();
        for (RegClass regClass : RegClass.values()) {
            List<PhysReg> calleeSaved =
                    of(regClass).stream().filter(Abi.PRESERVED::contains).toList();
            List<PhysReg> callerSaved = of(regClass).stream()
                    .filter(reg -> !calleeSaved.contains(reg))
                    .toList();
            int calleeSavedCount = Math.min(calleeSaved.size(), Math.max(count / 3, count - callerSaved.size()));
            chosen.addAll(calleeSaved.subList(0, calleeSavedCount));
            chosen.addAll(callerSaved.subList(0, Math.min(callerSaved.size(), count - calleeSavedCount)));
        }
        return new RegisterFile(PhysRegs.of(chosen));
    }

    /** Returns an error message if there are too few registers for allocation, and otherwise empty. */
    public Optional<String> shortage() {
        for (RegClass regClass : RegClass.values()) {
            PhysRegs classRegs = regs.intersect(PhysRegs.of(regClass));
            PhysRegs arguments =
                    PhysRegs.range(Abi.argument(regClass, 0), Abi.argument(regClass, Abi.ARGUMENT_REGISTERS - 1));
            if (classRegs.size() < MINIMUM || classRegs.minus(arguments).size() < 2) {
                return Optional.of("each class needs at least " + MINIMUM + " registers, two of them outside "
                        + arguments + ", but only " + classRegs + " would be left");
            }
        }
        return Optional.empty();
    }

    @Override
    public String toString() {
        return regs.toString();
    }
}
