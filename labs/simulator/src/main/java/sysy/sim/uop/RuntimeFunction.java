package sysy.sim.uop;

import java.util.List;
import java.util.Locale;
import java.util.Optional;
import sysy.aarch64.PhysReg;

/** The functions that a program may call without defining them. */
public enum RuntimeFunction {
    GETINT(0, 0, PhysReg.X0),
    GETCH(0, 0, PhysReg.X0),
    GETFLOAT(0, 0, PhysReg.V0),
    GETARRAY(1, 0, PhysReg.X0),
    GETFARRAY(1, 0, PhysReg.X0),
    PUTINT(1, 0, PhysReg.ZR),
    PUTCH(1, 0, PhysReg.ZR),
    PUTFLOAT(0, 1, PhysReg.ZR),
    PUTARRAY(2, 0, PhysReg.ZR),
    PUTFARRAY(2, 0, PhysReg.ZR),
    PUTF(8, 8, PhysReg.ZR),
    STARTTIME(0, 0, PhysReg.ZR),
    STOPTIME(0, 0, PhysReg.ZR),
    MEMSET(3, 0, PhysReg.X0),
    MEMCPY(3, 0, PhysReg.X0),
    MEMMOVE(3, 0, PhysReg.X0);

    /** All runtime functions. A micro-op identifies one by its index in this list. */
    public static final List<RuntimeFunction> ALL = List.of(values());

    private final int integerArgumentCount;
    private final int floatArgumentCount;
    private final PhysReg result;

    RuntimeFunction(int integerArgumentCount, int floatArgumentCount, PhysReg result) {
        this.integerArgumentCount = integerArgumentCount;
        this.floatArgumentCount = floatArgumentCount;
        this.result = result;
    }

    public static Optional<RuntimeFunction> findBySymbol(String symbol) {
        for (RuntimeFunction function : values()) {
            if (function.symbol().equals(symbol)) {
                return Optional.of(function);
            }
        }
        return Optional.empty();
    }

    public String symbol() {
        return (this == STARTTIME || this == STOPTIME ? "_sysy_" : "") + name().toLowerCase(Locale.ROOT);
    }

    /** How many integer registers it may read. */
    public int getIntegerArgumentCount() {
        return integerArgumentCount;
    }

    public int getFloatArgumentCount() {
        return floatArgumentCount;
    }

    /** The zero register if it returns nothing. */
    public PhysReg result() {
        return result;
    }
}
