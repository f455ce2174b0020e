package sysy.aarch64;

import java.util.List;
import java.util.Optional;

/** Operand validation: checks whether GNU as would accept an operand. One instance validates one instruction. */
final class OperandValidator {
    private final Opcode opcode;
    private final List<Operand> operands;
    private final View firstView;
    private final VectorOperandValidator vectorValidator;

    OperandValidator(Opcode opcode, List<Operand> operands) {
        this.opcode = opcode;
        this.operands = operands;
        Operand first = operands.isEmpty() ? Imm.ZERO : operands.getFirst();
        this.firstView =
                first instanceof RegOperand reg ? reg.view() : first instanceof Lane lane ? lane.element() : View.X;
        this.vectorValidator = new VectorOperandValidator(opcode, operands, firstView);
    }

    boolean acceptsOperand(OperandKind kind, Operand operand) {
        View view = operand instanceof RegOperand reg && reg.reg() != PhysReg.SP ? reg.view() : null;
        boolean isInt = view != null && view.regClass() == RegClass.INT;
        boolean isFloat = view == View.S || view == View.D;
        boolean isVector = view != null && view.isVector();
        boolean hasSameView = view == firstView;
        return switch (kind) {
            case GPR -> isInt && hasSameView;
            case GPR_OR_SP -> (isInt && hasSameView) || (operand.equals(RegOperand.SP) && firstView == View.X);
            case ANY_GPR -> isInt;
            case W -> view == View.W;
            case X -> view == View.X;
            case FPR -> isFloat && hasSameView;
            case ANY_FPR -> view != null && !isInt && !isVector;
            case FPR_OR_VECTOR -> (isFloat || (view != null && isVector && view.laneBits() >= 32)) && hasSameView;
            case FPR_OR_ZERO -> (isFloat && hasSameView) || isZero(operand);
            case ANY_FLOAT -> isFloat;
            case OTHER_FLOAT -> isFloat && !hasSameView;
            case VECTOR_OR_ZERO -> hasSameView || isZero(operand);
            case ZERO -> isZero(operand);
            case TRAP_CODE -> inRange(operand, 0, 0xffff);
            case FRACTION_BITS ->
                operands.get(firstView.regClass() == RegClass.INT ? 0 : 1) instanceof RegOperand integer
                        && inRange(operand, 1, integer.view().bits());
            case DATA -> hasSameView && !isVector;
            case TRANSFERRED ->
                view != null
                        && (isFloat || isInt)
                        && view.bytes() == firstView.bytes()
                        && (isFloat || firstView.regClass() == RegClass.FLOAT);
            case SHIFTED -> isShiftedRegister(operand, Shift.ASR);
            case ARITHMETIC -> isArithmetic(operand);
            case LOGICAL ->
                isShiftedRegister(operand, Shift.ROR)
                        || (fitsRegister(operand) && Immediates.isLogical(((Imm) operand).value(), firstView));
            case SHIFT_AMOUNT -> (isInt && hasSameView) || inRange(operand, 0, firstView.bits() - 1L);
            case BIT -> inRange(operand, 0, firstView.laneBits() - 1L);
            case FIELD_WIDTH ->
                operands.get(2) instanceof Imm low && inRange(operand, 1, firstView.bits() - low.value());
            case RIGHT_SHIFT -> inRange(operand, 1, firstView.laneBits());
            case COMPARED -> (isInt && hasSameView) || inRange(operand, 0, 31);
            case FLAGS -> inRange(operand, 0, 15);
            case MOVE_IMMEDIATE -> fitsRegister(operand) && Immediates.isMove(((Imm) operand).value(), firstView);
            case CHUNK -> isShiftedImmediate(operand, 0xffff, 16, firstView.bits());
            case ANY_IMMEDIATE -> fitsRegister(operand);
            case FLOAT_IMMEDIATE -> operand instanceof FloatImm imm && Immediates.isFloat(imm.value());
            case CONDITION -> operand instanceof Cond;
            case LABEL -> operand instanceof Label;
            case SYMBOL -> operand instanceof Symbol symbol && !symbol.low12();
            case ADDRESS, PAIR_ADDRESS ->
                operand instanceof Address address && isAddress(address, kind == OperandKind.PAIR_ADDRESS);
            case SLOT_ADDRESS ->
                operand instanceof Address address && address.base() instanceof StackSlot && address.isPlain();
            default -> vectorValidator.acceptsOperand(kind, operand);
        };
    }

    /**
     * Returns an error message if the operands are valid individually but their combination has no encoding or no
     * defined behavior.
     */
    Optional<String> findConflict() {
        if (opcode == Opcode.MOV && operands.contains(RegOperand.SP) && containsReg(PhysReg.ZR, operands)) {
            return Optional.of("mov cannot name both sp and the zero register");
        }
        if (opcode.specs().size() == 3
                && opcode.specs().get(2).kind() == OperandKind.LOGICAL
                && opcode != Opcode.ANDS
                && operands.get(2) instanceof Imm
                && containsReg(PhysReg.ZR, operands.subList(0, 1))) {
            return Optional.of(opcode.mnemonic() + " with an immediate cannot write the zero register");
        }
        if ((opcode == Opcode.LDP || opcode == Opcode.LDPSW) && operands.get(0).equals(operands.get(1))) {
            return Optional.of("ldp cannot load one register twice");
        }
        if (!operands.isEmpty()
                && operands.getLast() instanceof Address address
                && address.writesBack()
                && address.base() instanceof RegOperand base
                && containsReg(base.reg(), operands.subList(0, operands.size() - 1))) {
            return Optional.of("a base that is written back cannot also be loaded or stored");
        }
        return Optional.empty();
    }

    private static boolean containsReg(Reg reg, List<Operand> candidates) {
        return candidates.stream()
                .anyMatch(candidate ->
                        candidate instanceof RegOperand operand && operand.reg().equals(reg));
    }

    /** Register 31 is sp in the immediate and extended forms, and the zero register in the shifted form. */
    private boolean isArithmetic(Operand operand) {
        List<Operand> others = operands.subList(0, operands.size() - 1);
        if (isShiftedRegister(operand, Shift.ASR) && !containsReg(PhysReg.SP, others)) {
            return true;
        }
        if (containsReg(
                PhysReg.ZR,
                opcode.has(Effect.SETS_FLAGS) ? others.subList(others.size() - 1, others.size()) : others)) {
            return false;
        }
        if (operand instanceof Imm imm) {
            return Immediates.isArithmetic(Math.abs(imm.value()));
        }
        if (operand instanceof Shifted shifted && shifted.value() instanceof RegOperand reg) {
            boolean isWide =
                    shifted.shift() == Shift.UXTX || shifted.shift() == Shift.SXTX || shifted.shift() == Shift.LSL;
            return (shifted.shift().isExtension() || shifted.shift() == Shift.LSL)
                    && acceptsOperand(isWide ? OperandKind.GPR : OperandKind.W, reg)
                    && shifted.amount() >= 0
                    && shifted.amount() <= 4;
        }
        return acceptsOperand(OperandKind.GPR, operand)
                || isShiftedImmediate(operand, 0xfff, 12, 24)
                || (opcode == Opcode.ADD && operand instanceof Symbol symbol && symbol.low12());
    }

    private boolean isAddress(Address address, boolean isPair) {
        int bytes = opcode.accessBytes(firstView);
        if (isPair && bytes < 4) {
            return false;
        }
        if (address.base() instanceof StackSlot) {
            return address.isPlain();
        }
        if (!(address.base() instanceof RegOperand base) || base.view() != View.X || base.reg() == PhysReg.ZR) {
            return false;
        }
        if (address.offset() instanceof Imm imm) {
            if (isPair) {
                return Immediates.isPairOffset(imm.value(), bytes);
            }
            return address.writesBack()
                    ? Immediates.isUnscaledOffset(imm.value())
                    : Immediates.isOffset(imm.value(), bytes);
        }
        if (isPair || address.writesBack()) {
            return false;
        }
        if (address.offset() instanceof Shifted index) {
            boolean isNarrow = index.shift() == Shift.SXTW || index.shift() == Shift.UXTW;
            return (isNarrow || index.shift() == Shift.LSL || index.shift() == Shift.SXTX)
                    && acceptsOperand(isNarrow ? OperandKind.W : OperandKind.X, index.value())
                    && (index.amount() == 0 || index.amount() == Integer.numberOfTrailingZeros(bytes));
        }
        return acceptsOperand(OperandKind.X, address.offset())
                || (address.offset() instanceof Symbol symbol && symbol.low12());
    }

    private boolean isShiftedRegister(Operand operand, Shift lastAllowed) {
        if (operand instanceof Shifted shifted) {
            return acceptsOperand(OperandKind.GPR, shifted.value())
                    && shifted.shift().compareTo(lastAllowed) <= 0
                    && shifted.amount() >= 0
                    && shifted.amount() < firstView.bits();
        }
        return acceptsOperand(OperandKind.GPR, operand);
    }

    static boolean isShiftedImmediate(Operand operand, int max, int step, int bits) {
        if (operand instanceof Shifted shifted) {
            return inRange(shifted.value(), 0, max)
                    && shifted.shift() == Shift.LSL
                    && shifted.amount() % step == 0
                    && shifted.amount() >= 0
                    && shifted.amount() < bits;
        }
        return inRange(operand, 0, max);
    }

    private boolean fitsRegister(Operand operand) {
        return firstView == View.W ? inRange(operand, Integer.MIN_VALUE, 0xffffffffL) : operand instanceof Imm;
    }

    private boolean isZero(Operand operand) {
        boolean isFloatOpcode = opcode.mnemonic().startsWith("f");
        return inRange(operand, 0, 0) || (isFloatOpcode && operand.equals(new FloatImm(0)));
    }

    static boolean inRange(Operand operand, long min, long max) {
        return operand instanceof Imm imm && imm.value() >= min && imm.value() <= max;
    }
}
