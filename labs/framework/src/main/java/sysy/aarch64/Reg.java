package sysy.aarch64;

/** A physical register, or a virtual register that the allocator has yet to assign. */
public sealed interface Reg permits PhysReg, VirtualReg {
    RegClass regClass();

    /** Returns a dense index for arrays, unique within a function. Physical registers have the lowest indexes. */
    int index();

    /** Returns this register as an operand with {@code view}. */
    default RegOperand as(View view) {
        return new RegOperand(this, view);
    }
}
