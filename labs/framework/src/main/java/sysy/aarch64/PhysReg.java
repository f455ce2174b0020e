package sysy.aarch64;

import java.util.List;
import java.util.Locale;
import java.util.Objects;

/** A physical register, independent of the {@link View} (subregister): {@code X3} is both x3 and w3. */
public enum PhysReg implements Reg {
    X0,
    X1,
    X2,
    X3,
    X4,
    X5,
    X6,
    X7,
    X8,
    X9,
    X10,
    X11,
    X12,
    X13,
    X14,
    X15,
    X16,
    X17,
    X18,
    X19,
    X20,
    X21,
    X22,
    X23,
    X24,
    X25,
    X26,
    X27,
    X28,
    X29,
    X30,
    V0,
    V1,
    V2,
    V3,
    V4,
    V5,
    V6,
    V7,
    V8,
    V9,
    V10,
    V11,
    V12,
    V13,
    V14,
    V15,
    V16,
    V17,
    V18,
    V19,
    V20,
    V21,
    V22,
    V23,
    V24,
    V25,
    V26,
    V27,
    V28,
    V29,
    V30,
    V31,
    SP,
    ZR;

    private static final List<PhysReg> ALL = List.of(values());
    public static final int COUNT = ALL.size();

    /** Returns the general-purpose register {@code number}, from 0 to 30. */
    public static PhysReg x(int number) {
        return ALL.get(Objects.checkIndex(number, 31));
    }

    /** Returns the floating-point and vector register {@code number}, from 0 to 31. */
    public static PhysReg v(int number) {
        return ALL.get(V0.index() + Objects.checkIndex(number, 32));
    }

    public static PhysReg withIndex(int index) {
        return ALL.get(index);
    }

    @Override
    @SuppressWarnings("EnumOrdinal") // Registers are declared in the order of their numbers.
    public int index() {
        return ordinal();
    }

    @Override
    public RegClass regClass() {
        return compareTo(V0) >= 0 && compareTo(V31) <= 0 ? RegClass.FLOAT : RegClass.INT;
    }

    /** Returns the number in the register's name. Both sp and the zero register are encoded as 31. */
    public int number() {
        return regClass() == RegClass.FLOAT ? index() - V0.index() : Math.min(index(), 31);
    }

    @Override
    public String toString() {
        return this == ZR ? "xzr" : name().toLowerCase(Locale.ROOT);
    }
}
