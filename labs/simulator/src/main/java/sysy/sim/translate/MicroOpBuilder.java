package sysy.sim.translate;

import java.util.ArrayList;
import java.util.List;
import sysy.aarch64.FloatImm;
import sysy.aarch64.Imm;
import sysy.aarch64.Operand;
import sysy.aarch64.PhysReg;
import sysy.aarch64.Reg;
import sysy.aarch64.RegOperand;
import sysy.aarch64.Shifted;
import sysy.aarch64.Symbol;
import sysy.sim.uop.InstrLocation;
import sysy.sim.uop.InvalidCodeException;
import sysy.sim.uop.MicroOpcode;
import sysy.sim.uop.ProgramImage;
import sysy.sim.uop.Uop;

/**
 * Builder for micro-operations. An instruction's semantics are expressions over cells (slots of the simulator's
 * register file): it computes into temporaries and then writes its registers. {@link #finishInstruction} coalesces the
 * resulting copies.
 */
final class MicroOpBuilder {
    private static final int MAX_UOPS = 6_000_000;

    final VirtualRegisterFile cells = new VirtualRegisterFile();
    final List<Uop> uops = new ArrayList<>();
    final List<InstrLocation> locations = new ArrayList<>();

    private final ProgramImage image;
    private int temporaryCount;

    MicroOpBuilder(ProgramImage image) {
        this.image = image;
    }

    /** Coalesces copies and attributes all micro-operations emitted since the previous call to {@code site}. */
    void finishInstruction(InstrLocation site) {
        for (int i = locations.size() + 1; i < uops.size(); i++) {
            if (uops.get(i).op() == MicroOpcode.COPY64
                    && cells.isTemporary(uops.get(i).a())
                    && foldCopy(i)) {
                i--;
            }
        }
        while (locations.size() < uops.size()) {
            locations.add(site);
        }
        temporaryCount = 0;
        if (uops.size() > MAX_UOPS) {
            throw new InvalidCodeException("the program is too large to simulate", null);
        }
    }

    /**
     * Coalesces the copy at {@code index} by retargeting the definition of its source temporary. Returns false if
     * another use or definition interferes.
     */
    private boolean foldCopy(int index) {
        Uop copy = uops.get(index);
        for (int i = index + 1; i < uops.size(); i++) {
            if (uops.get(i).reads(copy.a())) {
                return false;
            }
        }
        for (int i = index - 1; i >= locations.size(); i--) {
            Uop uop = uops.get(i);
            if (uop.d() == copy.a()) {
                uops.set(i, new Uop(uop.op(), copy.d(), uop.a(), uop.b(), uop.c()));
                uops.remove(index);
                return true;
            }
            if (uop.reads(copy.a()) || uop.reads(copy.d()) || uop.d() == copy.d()) {
                return false;
            }
        }
        return false;
    }

    int constant(long value) {
        return cells.constant(value);
    }

    int emitOp(MicroOpcode op, int a) {
        return emitOp(op, a, Uop.ZERO, Uop.ZERO);
    }

    int emitOp(MicroOpcode op, int a, int b) {
        return emitOp(op, a, b, Uop.ZERO);
    }

    int emitOp(MicroOpcode op, int a, int b, int c) {
        boolean isPure = op.computes() || op.kind() == MicroOpcode.Kind.MOVE;
        if (isPure && cells.constants.get(a) && cells.constants.get(b) && cells.constants.get(c)) {
            return constant(op.apply(cells.getConstantValue(a), cells.getConstantValue(b), cells.getConstantValue(c)));
        }
        int result = cells.getTemporary(temporaryCount++);
        uops.add(new Uop(op, result, a, b, c));
        return result;
    }

    /** Emits {@code op} on cell {@code a} and immediate {@code b}, and returns the result cell. */
    int emitOpImm(MicroOpcode op, int a, long b) {
        return emitOp(op, a, constant(b));
    }

    /** An operation that has no result. */
    void emitEffect(MicroOpcode op, int a, int b, int c) {
        uops.add(new Uop(op, Uop.DISCARD, a, b, c));
    }

    void copy(int to, int from) {
        if (to != from) {
            uops.add(new Uop(MicroOpcode.COPY64, to, from, Uop.ZERO, Uop.ZERO));
        }
    }

    /** The cell of an integer register, or the lowest word of a float register. */
    int getCell(Reg reg) {
        return cells.of(reg)[0];
    }

    /** Sets an integer register. The value for a w register must already have a clear upper half. */
    void write(Reg reg, int value) {
        if (reg == PhysReg.SP) {
            copy(getCell(reg), setSp(value));
        } else if (reg != PhysReg.ZR) {
            copy(getCell(reg), value);
        }
    }

    /** Emits the update of sp, folding in an immediately preceding addition or subtraction of a constant. */
    private int setSp(int value) {
        Uop last = uops.size() > locations.size() && cells.isTemporary(value) ? uops.getLast() : null;
        if (last == null
                || last.d() != value
                || !cells.constants.get(last.b())
                || (last.op() != MicroOpcode.ADD64 && last.op() != MicroOpcode.SUB64)) {
            return emitOp(MicroOpcode.SET_SP, value);
        }
        uops.removeLast();
        return emitOp(MicroOpcode.SET_SP, last.a(), emitOp(last.op(), Uop.ZERO, last.b()));
    }

    /** Returns the cell of {@code operand} at width {@code bits}, after any shift or extension. */
    int readOperand(Operand operand, int bits) {
        if (operand instanceof RegOperand reg) {
            return getCell(reg.reg());
        }
        if (operand instanceof Imm imm) {
            return constant(imm.value() & getLowMask(bits));
        }
        if (operand instanceof FloatImm imm) {
            return constant(
                    bits == 64
                            ? Double.doubleToRawLongBits(imm.value())
                            : Float.floatToRawIntBits((float) imm.value()) & getLowMask(32));
        }
        if (operand instanceof Symbol symbol) {
            return constant(symbol.low12() ? resolveSymbol(symbol) & 0xfff : resolveSymbol(symbol));
        }
        return emitShiftedOperand((Shifted) operand, bits);
    }

    long resolveSymbol(Symbol symbol) {
        Long address = image.symbols().get(symbol.name());
        if (address == null) {
            throw new InvalidCodeException("there is no data called " + symbol.name(), null);
        }
        return address + symbol.offset();
    }

    private int emitShiftedOperand(Shifted operand, int bits) {
        int value = readOperand(operand.value(), bits);
        int amount = operand.amount();
        return switch (operand.shift()) {
            case LSL, UXTX, SXTX -> shift(MicroOpcode.SHL32.sized(bits), value, amount);
            case LSR -> shift(MicroOpcode.LSR32.sized(bits), value, amount);
            case ASR -> shift(MicroOpcode.ASR32.sized(bits), value, amount);
            case ROR -> shift(MicroOpcode.ROR32.sized(bits), value, amount);
            case MSL -> emitOpImm(MicroOpcode.OR32, shift(MicroOpcode.SHL32, value, amount), getLowMask(amount));
            case UXTB ->
                shift(MicroOpcode.SHL32.sized(bits), emitOpImm(MicroOpcode.AND32, value, getLowMask(8)), amount);
            case UXTH ->
                shift(MicroOpcode.SHL32.sized(bits), emitOpImm(MicroOpcode.AND32, value, getLowMask(16)), amount);
            case UXTW ->
                shift(MicroOpcode.SHL32.sized(bits), emitOpImm(MicroOpcode.AND32, value, getLowMask(32)), amount);
            case SXTB -> shift(MicroOpcode.SHL32.sized(bits), signExtend(value, 8, bits), amount);
            case SXTH -> shift(MicroOpcode.SHL32.sized(bits), signExtend(value, 16, bits), amount);
            case SXTW -> emitOpImm(MicroOpcode.EXTEND, value, amount);
        };
    }

    /** Emits a shift. If {@code amount} is 0, returns {@code value} without clearing its upper half. */
    int shift(MicroOpcode op, int value, int amount) {
        return amount == 0 ? value : emitOpImm(op, value, amount);
    }

    /** Extends the low bits of a value to a word, or to 64 bits. */
    int signExtend(int value, int from, int to) {
        int bits = Math.max(32, to);
        if (from == 32 && bits == 64) {
            return emitOp(MicroOpcode.EXTEND, value);
        }
        return shift(
                MicroOpcode.ASR32.sized(bits), shift(MicroOpcode.SHL32.sized(bits), value, bits - from), bits - from);
    }

    static long getLowMask(int bits) {
        return bits == 64 ? -1 : (1L << bits) - 1;
    }
}
