package sysy.ir;

import java.util.List;

/** A stack allocation: the address of an int or float array in the frame. Every alloca is in the entry block. */
public final class Alloca extends Instruction {
    private final Type element;
    private final long length;

    Alloca(Type element, long length) {
        super(Op.ALLOCA, Type.PTR, List.of());
        this.element = element;
        this.length = length;
    }

    public Type element() {
        return element;
    }

    /** The number of elements, which may be 0. */
    public long length() {
        return length;
    }

    public long bytes() {
        return length * element.bytes();
    }

    @Override
    Instruction withOperands(List<? extends Value> operands) {
        return new Alloca(element, length);
    }
}
