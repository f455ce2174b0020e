package sysy.aarch64;

import java.util.function.Consumer;
import java.util.function.UnaryOperator;

/**
 * A register operand with its view (subregister): {@code w3}, {@code v1.4s}, {@code %x7}, or {@code %x7.w} for the
 * low half of %x7.
 */
public record RegOperand(Reg reg, View view) implements Operand {
    public static final RegOperand SP = PhysReg.SP.as(View.X);

    public RegOperand {
        if (reg.regClass() != view.regClass()) {
            throw new IllegalArgumentException(
                    reg + " is in the " + reg.regClass() + " class and has no " + view + " view");
        }
    }

    /** Returns the same register with the view {@code other}. */
    public RegOperand as(View other) {
        return reg.as(other);
    }

    @Override
    public void forEachReg(Consumer<Reg> action) {
        action.accept(reg);
    }

    @Override
    public RegOperand mapRegs(UnaryOperator<Reg> replacement) {
        return replacement.apply(reg).as(view);
    }

    @Override
    public String toString() {
        if (reg instanceof VirtualReg virtual) {
            return view == virtual.width() ? virtual.toString() : virtual + "." + view;
        }
        if (reg == PhysReg.SP) {
            return view == View.X ? "sp" : "wsp";
        }
        if (reg == PhysReg.ZR) {
            return view + "zr";
        }
        return view.isVector() ? reg + "." + view : view.toString() + ((PhysReg) reg).number();
    }
}
