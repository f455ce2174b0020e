package sysy.reference.codegen.isel;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import sysy.aarch64.Address;
import sysy.aarch64.Opcode;
import sysy.aarch64.Operand;
import sysy.aarch64.PhysReg;
import sysy.aarch64.RegClass;
import sysy.aarch64.RegOperand;
import sysy.aarch64.StackSlot;
import sysy.aarch64.View;
import sysy.aarch64.VirtualReg;
import sysy.ir.Alloca;
import sysy.ir.BasicBlock;
import sysy.ir.Constant;
import sysy.ir.Function;
import sysy.ir.Global;
import sysy.ir.Instruction;
import sysy.ir.Op;
import sysy.ir.Parameter;
import sysy.ir.Type;
import sysy.ir.Value;
import sysy.ir.analysis.CfgAnalyses;
import sysy.lowering.Argument;
import sysy.lowering.DataLayout;
import sysy.lowering.Translate;
import sysy.mir.Instr;
import sysy.mir.Instrs;
import sysy.mir.Linkage;
import sysy.mir.MirFunction;
import sysy.mir.Notes;

/**
 * The MIR builder: buffers the machine instructions of one IR instruction at a time, and maps IR values to virtual
 * registers.
 */
final class MirBuilder {
    private static final int VECTOR_BYTES = 16;

    private final MirFunction function;
    private final CfgAnalyses analyses;
    private final DataLayout data;
    private final List<Argument> parameters;
    private final Map<Value, VirtualReg> registers = new HashMap<>();
    private final Map<Value, StackSlot> slots = new HashMap<>();
    private final Deque<List<Instr>> blockCode = new ArrayDeque<>();
    private List<Instr> buffer = new ArrayList<>();
    private BasicBlock block;
    private int line;

    MirBuilder(Function source, CfgAnalyses analyses, DataLayout data) {
        this.function = new MirFunction(source.symbol());
        this.analyses = analyses;
        this.data = data;
        this.parameters = Argument.of(source);
        this.block = source.entry();
    }

    MirFunction getFunction() {
        return function;
    }

    void beginInstruction(Instruction instruction) {
        block = instruction.block();
        line = instruction.line();
    }

    /** Prepends the buffered instructions to the current block, since selection runs bottom-up. */
    void finishInstruction() {
        if (!buffer.isEmpty()) {
            blockCode.push(drainBuffer());
        }
    }

    List<Instr> finishBlock() {
        List<Instr> instructions = new ArrayList<>();
        while (!blockCode.isEmpty()) {
            instructions.addAll(blockCode.pop());
        }
        return instructions;
    }

    /** Returns the buffered instructions and clears the buffer. */
    List<Instr> drainBuffer() {
        List<Instr> instructions = buffer;
        buffer = new ArrayList<>();
        return instructions;
    }

    void emit(Instr instr) {
        buffer.add(instr.withNotes(instr.notes().withLine(line)));
    }

    void emit(Opcode opcode, Operand... operands) {
        buffer.add(new Instr(opcode, List.of(operands), Linkage.NONE, Notes.NONE.withLine(line)));
    }

    /** Emits an instruction that defines a new virtual register, and returns that register. */
    RegOperand emitToTemporary(View view, Opcode opcode, Operand... operands) {
        RegOperand result = newTemporary(view);
        Operand[] allOperands = new Operand[operands.length + 1];
        allOperands[0] = result;
        System.arraycopy(operands, 0, allOperands, 1, operands.length);
        emit(opcode, allOperands);
        return result;
    }

    RegOperand newTemporary(View view) {
        return function.newReg(view.isVector() ? View.Q : view).as(view);
    }

    RegOperand materializeConstant(View view, long value) {
        RegOperand result = newTemporary(view);
        emit(Instrs.constant(result, value));
        return result;
    }

    boolean isDemanded(Value value) {
        return registers.containsKey(value);
    }

    /** Returns the virtual register of an instruction or parameter, and marks {@code value} as demanded. */
    RegOperand getResultReg(Value value) {
        return registers
                .computeIfAbsent(value, _ -> function.newReg(Translate.width(value.type())))
                .as(getView(value));
    }

    /** Returns a register that contains {@code value}, which is materialized here if necessary. */
    RegOperand getOperandReg(Value value) {
        if (!isRematerialized(value)) {
            return getResultReg(value);
        }
        RegOperand temporary = newTemporary(getView(value));
        moveInto(temporary, value);
        return temporary;
    }

    /** Like {@link #getOperandReg}, but returns the zero register for an integer zero. */
    RegOperand getOperandRegOrZero(Value value) {
        boolean isZero = value instanceof Constant constant
                && constant.isZero()
                && getView(value).regClass() == RegClass.INT;
        return isZero ? PhysReg.ZR.as(getView(value)) : getOperandReg(value);
    }

    /** Returns whether {@code value} is rematerialized at each use instead of having a virtual register. */
    boolean isRematerialized(Value value) {
        return value instanceof Constant
                || value instanceof Global
                || value instanceof Alloca
                || (value instanceof Parameter parameter
                        && parameters.get(parameter.index()).register() == null);
    }

    void moveInto(RegOperand target, Value value) {
        switch (value) {
            case Constant constant -> ConstantMaterializer.materialize(this, target, constant);
            case Global global -> emit(Opcode.LA, target, data.sharedAddress(global));
            case Alloca alloca -> emit(Opcode.LEA, target, Address.of(getStackSlot(alloca)));
            case Parameter parameter
            when isRematerialized(value) -> {
                int position = parameters.get(parameter.index()).position();
                emit(Instrs.load(
                        target,
                        slots.computeIfAbsent(
                                value, _ -> function.newArgumentSlot(StackSlot.Kind.INCOMING, position))));
            }
            default -> emit(Instrs.copy(target.reg(), getResultReg(value).reg(), Translate.width(value.type())));
        }
    }

    StackSlot getStackSlot(Alloca alloca) {
        int alignment = alloca.bytes() >= VECTOR_BYTES ? VECTOR_BYTES : Type.WORD_BYTES;
        return slots.computeIfAbsent(alloca, _ -> function.newLocal((int) alloca.bytes(), alignment));
    }

    /**
     * Returns whether {@code instruction} has the same innermost loop as the current block, if any, so that
     * recomputing it here moves no computation into a loop.
     */
    boolean isInCurrentLoop(Instruction instruction) {
        return instruction.block().equals(block)
                || Objects.equals(
                        analyses.loops().loopOf(instruction.block()),
                        analyses.loops().loopOf(block));
    }

    /**
     * Returns {@code value} if it is a single-use {@code op} instruction that the current instruction may fold,
     * otherwise null.
     */
    @Nullable
    Instruction matchFoldable(Value value, Op op) {
        return value instanceof Instruction inner && inner.is(op) && inner.useCount() == 1 && isInCurrentLoop(inner)
                ? inner
                : null;
    }

    static View getView(Value value) {
        return value.type().isVector() ? View.V4S : Translate.width(value.type());
    }
}
