package sysy.mir;

import java.util.List;
import sysy.aarch64.Abi;
import sysy.aarch64.Opcode;
import sysy.aarch64.PhysRegs;
import sysy.aarch64.RegOperand;

/**
 * The implicit operands and the clobber set (register mask) of a call or return.
 *
 * @param inputs the implicit uses: the arguments of a call, or the return value of a return
 * @param outputs the implicit defs: the result of a call
 * @param clobbers the registers that a call, or the callee of a tail call, may clobber
 * @param kept at a function exit after frame lowering, the registers that the caller expects to be preserved
 */
public record Linkage(List<RegOperand> inputs, List<RegOperand> outputs, PhysRegs clobbers, PhysRegs kept) {
    public static final Linkage NONE = new Linkage(List.of(), List.of(), PhysRegs.NONE, PhysRegs.NONE);

    public Linkage {
        inputs = List.copyOf(inputs);
        outputs = List.copyOf(outputs);
    }

    /**
     * Returns the AAPCS64 clobber set of {@code opcode}. That of a tail call excludes the link register, whose
     * value it passes to the callee.
     */
    public static PhysRegs usualClobbers(Opcode opcode) {
        return switch (opcode) {
            case BL -> Abi.CALLER_SAVED;
            case TAIL_CALL -> Abi.CALLER_SAVED.minus(Abi.LINK);
            default -> PhysRegs.NONE;
        };
    }

    public Linkage withClobbers(PhysRegs regs) {
        return new Linkage(inputs, outputs, regs, kept);
    }

    public Linkage withKept(PhysRegs regs) {
        return new Linkage(inputs, outputs, clobbers, regs);
    }
}
