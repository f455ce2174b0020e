package sysy.ir;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The runtime library functions, with their signatures and side effects. None of them accesses program memory
 * except through its pointer arguments, so passes can keep globals in registers across calls to them.
 */
public enum Builtin implements Callee {
    GETINT("getint", Effect.IO, Type.I32),
    GETCH("getch", Effect.IO, Type.I32),
    GETFLOAT("getfloat", Effect.IO, Type.FLOAT),
    GETARRAY("getarray", Effect.IO_INTO_ARRAY, Type.I32, Type.PTR),
    GETFARRAY("getfarray", Effect.IO_INTO_ARRAY, Type.I32, Type.PTR),
    PUTINT("putint", Effect.IO, Type.VOID, Type.I32),
    PUTCH("putch", Effect.IO, Type.VOID, Type.I32),
    PUTFLOAT("putfloat", Effect.IO, Type.VOID, Type.FLOAT),
    PUTARRAY("putarray", Effect.IO, Type.VOID, Type.I32, Type.PTR),
    PUTFARRAY("putfarray", Effect.IO, Type.VOID, Type.I32, Type.PTR),
    /** Variadic. A float argument has type {@code float} in the IR, and the back end promotes it to double. */
    PUTF("putf", Effect.IO, Type.VOID, Type.PTR),
    STARTTIME("_sysy_starttime", Effect.IO, Type.VOID, Type.I32),
    STOPTIME("_sysy_stoptime", Effect.IO, Type.VOID, Type.I32),
    /** Arguments: destination, byte value, size in bytes. */
    MEMSET("memset", Effect.MEMORY_WRITE, Type.VOID, Type.PTR, Type.I32, Type.I64),
    /** Arguments: destination, source, size in bytes. */
    MEMCPY("memcpy", Effect.MEMORY_WRITE, Type.VOID, Type.PTR, Type.PTR, Type.I64);

    private enum Effect {
        IO,
        IO_INTO_ARRAY,
        MEMORY_WRITE
    }

    private final String symbol;
    private final Effect effect;
    private final Type returnType;

    @SuppressWarnings("ImmutableEnumChecker") // List.of gives an immutable list.
    private final List<Type> parameterTypes;

    Builtin(String symbol, Effect effect, Type returnType, Type... parameterTypes) {
        this.symbol = symbol;
        this.effect = effect;
        this.returnType = returnType;
        this.parameterTypes = List.of(parameterTypes);
    }

    public static @Nullable Builtin withSymbol(String symbol) {
        for (Builtin builtin : values()) {
            if (builtin.symbol.equals(symbol)) {
                return builtin;
            }
        }
        return null;
    }

    @Override
    public String symbol() {
        return symbol;
    }

    @Override
    public Type returnType() {
        return returnType;
    }

    @Override
    public List<Type> parameterTypes() {
        return parameterTypes;
    }

    public boolean isVariadic() {
        return this == PUTF;
    }

    /** Returns whether this does I/O or timing. Such calls are never removed, and keep their relative order. */
    public boolean isObservable() {
        return effect != Effect.MEMORY_WRITE;
    }

    /** Returns whether this may write through pointer argument {@code index}. It may read through the others. */
    public boolean writesArgument(int index) {
        return index == 0 && effect != Effect.IO;
    }
}
