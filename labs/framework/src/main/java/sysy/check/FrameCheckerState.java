package sysy.check;

import java.util.HashMap;
import java.util.Map;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;
import sysy.aarch64.Abi;
import sysy.aarch64.Address;
import sysy.aarch64.Effect;
import sysy.aarch64.Imm;
import sysy.aarch64.Opcode;
import sysy.aarch64.Operand;
import sysy.aarch64.PhysReg;
import sysy.aarch64.Reg;
import sysy.aarch64.RegOperand;
import sysy.aarch64.Shift;
import sysy.aarch64.Shifted;
import sysy.mir.Instr;

/**
 * The dataflow state of {@link FrameChecker} at one program point: the registers that hold a constant, a frame
 * address or the entry value of a callee-saved register, and the stack offsets at which entry values are saved.
 * Offsets are in bytes, relative to sp at function entry.
 */
final class FrameCheckerState {
    /** An abstract value. A register or stack offset without one has unknown contents. */
    sealed interface AbstractValue {}

    record ConstantValue(long value) implements AbstractValue {}

    record FrameAddress(long offset) implements AbstractValue {}

    record EntryValue(PhysReg reg) implements AbstractValue {}

    private final Map<Reg, AbstractValue> registerValues = new HashMap<>();
    private final Map<Long, AbstractValue> savedValues = new HashMap<>();

    static FrameCheckerState createEntryState() {
        FrameCheckerState state = new FrameCheckerState();
        Abi.PRESERVED.forEach(reg -> state.registerValues.put(reg, new EntryValue(reg)));
        state.registerValues.put(PhysReg.SP, new FrameAddress(0));
        return state;
    }

    FrameCheckerState copy() {
        FrameCheckerState copy = new FrameCheckerState();
        copy.registerValues.putAll(registerValues);
        copy.savedValues.putAll(savedValues);
        return copy;
    }

    boolean meet(FrameCheckerState other) {
        boolean hasRegisterChanged = registerValues.entrySet().retainAll(other.registerValues.entrySet());
        return savedValues.entrySet().retainAll(other.savedValues.entrySet()) || hasRegisterChanged;
    }

    boolean hasEntryValue(PhysReg reg) {
        return new EntryValue(reg).equals(registerValues.get(reg));
    }

    /** Returns the frame offset that {@code reg} points to, or empty if it is not a known frame address. */
    OptionalLong getFrameOffset(Reg reg) {
        return registerValues.get(reg) instanceof FrameAddress address
                ? OptionalLong.of(address.offset())
                : OptionalLong.empty();
    }

    /** Returns the frame offset that the load or store {@code instr} is about to access, or empty if unknown. */
    OptionalLong getAccessOffset(Instr instr) {
        Address address = instr.address();
        AbstractValue effectiveAddress = address.mode() == Address.Mode.POST_INDEX
                ? evaluateOperand(address.base())
                : evaluateAddress(address.base(), address.offset(), 1);
        return effectiveAddress instanceof FrameAddress frame ? OptionalLong.of(frame.offset()) : OptionalLong.empty();
    }

    /**
     * Applies the transfer function of {@code instr}.
     *
     * @param isProgramData whether a memory access is to the program's own data. Such an access is not tracked, because on
     *     an infeasible path it may appear to overwrite a saved register.
     */
    void execute(Instr instr, boolean isProgramData) {
        OptionalLong accessOffset =
                instr.accessesMemory() && !isProgramData ? getAccessOffset(instr) : OptionalLong.empty();
        Map<Reg, @Nullable AbstractValue> results = new HashMap<>();
        if (instr.accessesMemory() && instr.address().writesBack()) {
            results.put(
                    ((RegOperand) instr.address().base()).reg(),
                    evaluateAddress(instr.address().base(), instr.address().offset(), 1));
        }
        for (int i = 0; accessOffset.isPresent() && i < instr.operands().size() - 1; i++) {
            int bytes = instr.reg(i).view().bytes();
            long offset = accessOffset.getAsLong() + (long) i * bytes;
            if (instr.has(Effect.STORES)) {
                savedValues.keySet().removeIf(saved -> saved < offset + bytes && offset < saved + Long.BYTES);
                if (bytes >= Long.BYTES && registerValues.get(instr.reg(i).reg()) instanceof EntryValue value) {
                    savedValues.put(offset, value);
                }
            } else if (bytes >= Long.BYTES) {
                results.put(instr.reg(i).reg(), savedValues.get(offset));
            }
        }
        if (!instr.accessesMemory() && instr.defs().size() == 1) {
            results.put(instr.defs().getFirst(), evaluateResult(instr));
        }
        instr.written().forEach(registerValues::remove);
        results.forEach((reg, value) -> {
            if (value != null) {
                registerValues.put(reg, value);
            }
        });
        // There is no red zone: memory below sp can be overwritten at any time.
        getFrameOffset(PhysReg.SP).ifPresent(sp -> savedValues.keySet().removeIf(saved -> saved < sp));
    }

    private @Nullable AbstractValue evaluateResult(Instr instr) {
        return switch (instr.opcode()) {
            case LI, MOV_IMM, MOV, FMOV ->
                instr.reg(0).view().bytes() == Long.BYTES || instr.operand(1) instanceof Imm
                        ? evaluateOperand(instr.operand(1))
                        : null;
            case MOVK ->
                evaluateOperand(instr.operand(0)) instanceof ConstantValue low
                                && instr.operand(1) instanceof Shifted chunk
                                && evaluateOperand(chunk) instanceof ConstantValue high
                        ? new ConstantValue((low.value() & ~(0xffffL << chunk.amount())) | high.value())
                        : null;
            case ADD, SUB -> evaluateAddress(instr.operand(1), instr.operand(2), instr.opcode() == Opcode.ADD ? 1 : -1);
            default -> null;
        };
    }

    private @Nullable AbstractValue evaluateAddress(Operand base, Operand offset, int sign) {
        return evaluateOperand(base) instanceof FrameAddress frame
                        && evaluateOperand(offset) instanceof ConstantValue number
                ? new FrameAddress(frame.offset() + sign * number.value())
                : null;
    }

    private @Nullable AbstractValue evaluateOperand(Operand operand) {
        if (operand instanceof Shifted shifted) {
            boolean isLeftShift =
                    shifted.shift() == Shift.LSL || shifted.shift().isExtension();
            return isLeftShift && evaluateOperand(shifted.value()) instanceof ConstantValue number
                    ? new ConstantValue(number.value() << shifted.amount())
                    : null;
        }
        return operand instanceof Imm imm
                ? new ConstantValue(imm.value())
                : operand instanceof RegOperand reg ? registerValues.get(reg.reg()) : null;
    }
}
