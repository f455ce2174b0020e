package sysy.reference.codegen.isel;

import java.util.HashMap;
import java.util.Map;
import sysy.aarch64.Address;
import sysy.aarch64.Immediates;
import sysy.aarch64.Opcode;
import sysy.aarch64.Operand;
import sysy.aarch64.RegOperand;
import sysy.aarch64.Shift;
import sysy.aarch64.Shifted;
import sysy.aarch64.Symbol;
import sysy.aarch64.View;
import sysy.ir.Alloca;
import sysy.ir.Constant;
import sysy.ir.ElementAddress;
import sysy.ir.Global;
import sysy.ir.Instruction;
import sysy.ir.Op;
import sysy.ir.Parameter;
import sysy.ir.Type;
import sysy.ir.Value;
import sysy.ir.analysis.MemoryLocation;
import sysy.ir.analysis.UnderlyingObjects;
import sysy.lowering.DataLayout;
import sysy.lowering.Translate;
import sysy.mir.Instr;
import sysy.mir.Region;

/**
 * Addressing mode selection: selects loads, stores and address arithmetic, and folds as much of each address
 * computation as is encodable into the memory operand.
 */
final class AddressingModeSelector {
    /**
     * The size of the largest local that is addressed from sp. For a larger one, a shared {@code lea} is cheaper
     * than an out-of-range offset in each access.
     */
    private static final int MAX_SP_RELATIVE_BYTES = 2048;

    private static final int MAX_EXTENDED_STRIDE = 16;

    private final MirBuilder builder;
    private final DataLayout data;
    private final Map<ElementAddress, Boolean> hasOnlyMemoryUsers = new HashMap<>();

    AddressingModeSelector(MirBuilder builder, DataLayout data) {
        this.builder = builder;
        this.data = data;
    }

    void select(Instruction instruction) {
        if (instruction instanceof ElementAddress element) {
            emitElementAddress(builder.getResultReg(element), element);
            return;
        }
        View width = Translate.width(instruction.accessType());
        RegOperand value = instruction.is(Op.LOAD)
                ? builder.getResultReg(instruction).as(width)
                : selectStoreSource(instruction.operand(0), width);
        Instr access = Instr.of(
                instruction.is(Op.LOAD) ? Opcode.LDR : Opcode.STR,
                value,
                selectAddress(instruction.pointer(), width.bytes()));
        builder.emit(access.withNotes(access.notes().withRegion(getMemoryRegion(instruction.pointer()))));
    }

    /**
     * Returns the source operand of a store of {@code value}. A float constant is stored directly from the integer
     * register that it is materialized in.
     */
    private RegOperand selectStoreSource(Value value, View width) {
        if (value instanceof Constant constant && width == View.S) {
            return builder.getOperandRegOrZero(Constant.ofInt(constant.intValue()));
        }
        return builder.getOperandRegOrZero(value).as(width);
    }

    private Address selectAddress(Value pointer, int bytes) {
        MemoryLocation location = MemoryLocation.at(pointer, bytes);
        Value base = location.base();
        long offset = location.offset();
        if (base instanceof Alloca local
                && local.bytes() <= MAX_SP_RELATIVE_BYTES
                && offset >= 0
                && offset + bytes <= local.bytes()
                && offset % bytes == 0) {
            return Address.of(builder.getStackSlot(local), offset);
        }
        if (base instanceof Global global) {
            Symbol shared = data.sharedAddress(global);
            if (Immediates.isOffset(shared.offset() + offset, bytes)) {
                return Address.of(
                        builder.emitToTemporary(View.X, Opcode.LA, new Symbol(shared.name())),
                        shared.offset() + offset);
            }
        }
        if (offset == 0 && base instanceof ElementAddress element && isIndexable(element, bytes)) {
            int amount = Long.numberOfTrailingZeros(element.stride());
            return Address.indexed(builder.getOperandReg(element.base()), selectScaledIndex(element.index(), amount));
        }
        if (Immediates.isOffset(offset, bytes)) {
            return Address.of(builder.getOperandReg(base), offset);
        }
        // A constant offset is loop-invariant and can be hoisted into a register; base + offset would cost an add
        // in every iteration.
        boolean isSumRepeated =
                pointer instanceof Instruction sum && builder.isInCurrentLoop(sum) && !builder.isRematerialized(base);
        return isSumRepeated
                ? Address.indexed(builder.getOperandReg(base), builder.materializeConstant(View.X, offset))
                : Address.of(builder.getOperandReg(pointer));
    }

    /**
     * Returns whether to fold {@code element} into a register-offset address. All its users must be loads or
     * stores: otherwise the sum is computed anyway, and using it keeps one register live instead of two.
     */
    private boolean isIndexable(ElementAddress element, int bytes) {
        return (element.stride() == bytes || element.stride() == 1)
                && builder.isInCurrentLoop(element)
                && hasOnlyMemoryUsers.computeIfAbsent(
                        element, _ -> element.users().stream().allMatch(Instruction::isAccess));
    }

    private void emitElementAddress(RegOperand result, ElementAddress element) {
        long stride = element.stride();
        Value index = element.index();
        if (index instanceof Constant constant) {
            MemoryLocation location = MemoryLocation.at(element, 0);
            if (location.base() instanceof Global global
                    && location.offset() >= 0
                    && location.offset() <= global.bytes()) {
                builder.emit(Opcode.LA, result, data.sharedAddress(global).plus(location.offset()));
            } else if (location.base() instanceof Alloca local && location.offset() >= 0) {
                builder.emit(Opcode.LEA, result, Address.of(builder.getStackSlot(local), location.offset()));
            } else {
                OperandMatcher.emitAddConstant(
                        builder, result, builder.getOperandReg(element.base()), constant.value() * stride);
            }
        } else if (OperandMatcher.isPowerOfTwo(stride) && (index.type() == Type.I64 || stride <= MAX_EXTENDED_STRIDE)) {
            builder.emit(
                    Opcode.ADD,
                    result,
                    builder.getOperandReg(element.base()),
                    selectScaledIndex(index, Long.numberOfTrailingZeros(stride)));
        } else if (index.type() == Type.I32 && stride <= Integer.MAX_VALUE) {
            builder.emit(
                    Opcode.SMADDL,
                    result,
                    builder.getOperandReg(index),
                    builder.materializeConstant(View.W, stride),
                    builder.getOperandReg(element.base()));
        } else {
            RegOperand wide = index.type() == Type.I64
                    ? builder.getOperandReg(index)
                    : builder.emitToTemporary(View.X, Opcode.SXTW, builder.getOperandReg(index));
            builder.emit(
                    Opcode.MADD,
                    result,
                    wide,
                    builder.materializeConstant(View.X, stride),
                    builder.getOperandReg(element.base()));
        }
    }

    private Operand selectScaledIndex(Value index, int amount) {
        RegOperand reg = builder.getOperandReg(index);
        if (index.type() == Type.I32) {
            return new Shifted(reg, Shift.SXTW, amount);
        }
        return amount == 0 ? reg : new Shifted(reg, Shift.LSL, amount);
    }

    private Region getMemoryRegion(Value pointer) {
        Value root = UnderlyingObjects.findUnique(pointer);
        if (root instanceof Global global) {
            return data.region(global);
        }
        if (root instanceof Alloca local) {
            return Region.of(builder.getStackSlot(local));
        }
        return root instanceof Parameter ? Region.PARAMETER : Region.UNKNOWN;
    }
}
