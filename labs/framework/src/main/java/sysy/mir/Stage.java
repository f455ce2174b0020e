package sysy.mir;

import java.util.Locale;

/** The lowering stage of a function. Each stage adds invariants to those of the previous one. */
public enum Stage {
    /** After instruction selection: virtual registers and stack slots are allowed. */
    SELECTED,
    /** After register allocation: all registers are physical. Callee-saved registers are not saved yet. */
    ALLOCATED,
    /** After frame lowering: the prologue and epilogues exist, and frame accesses are sp-relative. */
    FRAMED;

    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }
}
