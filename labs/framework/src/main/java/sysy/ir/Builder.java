package sysy.ir;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * An IR builder: creates instructions at an insertion point, which is before a given instruction or at the end of a
 * block. It does no constant folding or simplification.
 */
public final class Builder {
    private final BasicBlock block;
    private final @Nullable Instruction position;
    private int line;

    private Builder(BasicBlock block, @Nullable Instruction position, int line) {
        this.block = block;
        this.position = position;
        this.line = line;
    }

    /** Returns a builder that inserts before {@code position}. New instructions get its source line. */
    public static Builder before(Instruction position) {
        return new Builder(position.block(), position, position.line());
    }

    /** Returns a builder that appends to {@code block}, which must not have a terminator yet. */
    public static Builder appendingTo(BasicBlock block, int line) {
        return new Builder(block, null, line);
    }

    public BasicBlock block() {
        return block;
    }

    public void setLine(int line) {
        this.line = line;
    }

    /** Inserts an instruction whose {@code op} has no subclass of {@link Instruction}. */
    public Instruction emit(Op op, Type type, Value... operands) {
        return insert(new Instruction(op, type, List.of(operands)));
    }

    public Instruction binary(Op op, Value left, Value right) {
        return emit(op, left.type(), left, right);
    }

    public Instruction binary(Op op, Value left, long right) {
        return binary(op, left, Constant.of(left.type(), right));
    }

    public Instruction negate(Value value) {
        return binary(Op.SUB, Constant.zero(value.type()), value);
    }

    /** Inserts the logical negation of the boolean {@code condition}. */
    public Instruction not(Value condition) {
        return binary(Op.XOR, condition, 1);
    }

    public Compare compare(Condition condition, Value left, Value right) {
        return insert(new Compare(condition, left, right));
    }

    public Compare compare(Condition condition, Value left, long right) {
        return compare(condition, left, Constant.of(left.type(), right));
    }

    public Instruction select(Value condition, Value ifTrue, Value ifFalse) {
        return emit(Op.SELECT, ifTrue.type(), condition, ifTrue, ifFalse);
    }

    public ElementAddress address(Value base, Value index, long stride) {
        return insert(new ElementAddress(base, index, stride));
    }

    /** Returns the pointer {@code base + bytes}. Inserts nothing if {@code bytes} is 0. */
    public Value offset(Value base, long bytes) {
        return bytes == 0 ? base : address(base, Constant.of(Type.I64, bytes), 1);
    }

    public Alloca alloca(Type element, long length) {
        return insert(new Alloca(element, length));
    }

    public Instruction load(Type type, Value address) {
        return emit(Op.LOAD, type, address);
    }

    public Instruction store(Value value, Value address) {
        return emit(Op.STORE, Type.VOID, value, address);
    }

    public Call call(Callee callee, List<? extends Value> arguments) {
        return insert(new Call(callee, arguments));
    }

    public Phi phi(Type type) {
        return insert(new Phi(type));
    }

    public Terminator jump(BasicBlock target) {
        return terminator(Op.JUMP, List.of(), List.of(target));
    }

    public Terminator branch(Value condition, BasicBlock ifTrue, BasicBlock ifFalse) {
        return terminator(Op.BRANCH, List.of(condition), List.of(ifTrue, ifFalse));
    }

    /** Inserts a return. {@code result} is the return value, or is empty in a void function. */
    public Terminator ret(Value... result) {
        return terminator(Op.RETURN, List.of(result), List.of());
    }

    public Terminator terminator(Op op, List<? extends Value> operands, List<BasicBlock> targets) {
        return insert(new Terminator(op, operands, targets));
    }

    /**
     * Inserts a clone of {@code original} that has the given {@code operands} and keeps its source line.
     * {@code original} must not be a phi or a terminator.
     */
    public Instruction copy(Instruction original, List<? extends Value> operands) {
        Instruction copy = insert(original.withOperands(operands));
        copy.setLine(original.line());
        return copy;
    }

    private <I extends Instruction> I insert(I instruction) {
        instruction.setLine(line);
        block.insert(instruction, position);
        return instruction;
    }
}
