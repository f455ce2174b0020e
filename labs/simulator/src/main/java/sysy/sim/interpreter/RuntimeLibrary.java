package sysy.sim.interpreter;

import java.io.InputStream;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import sysy.aarch64.Abi;
import sysy.sim.timing.CycleCounter;
import sysy.sim.uop.FloatOps;
import sysy.sim.uop.Poison;
import sysy.sim.uop.RuntimeFunction;

/** The SysY runtime library, and the libc functions that compilers emit calls to: memset, memcpy and memmove. */
public final class RuntimeLibrary {

    /** The accumulated cost of the library calls from one call site. */
    public static final class Charge {
        public long instructions;
        public long loads;
        public long stores;
    }

    private final GuestMemory memory;
    private final @Nullable CycleCounter timer;
    private final StdinReader input;
    private final StdoutBuffer output;
    private final long[] arguments;
    private final Map<Integer, Charge> charges = new HashMap<>();
    private long instructions;
    private int pc;

    RuntimeLibrary(
            GuestMemory memory,
            @Nullable CycleCounter timer,
            InputStream input,
            StdoutBuffer output,
            long[] arguments) {
        this.memory = memory;
        this.timer = timer;
        this.input = new StdinReader(input, output);
        this.output = output;
        this.arguments = arguments;
    }

    /** Returns the cost of each call site, by the index of its micro-op. */
    public Map<Integer, Charge> charges() {
        return charges;
    }

    public void flush() {
        output.flush();
    }

    long instructions() {
        return instructions;
    }

    long call(int number, int callerPc) {
        pc = callerPc;
        RuntimeFunction function = RuntimeFunction.ALL.get(number);
        return switch (function) {
            case GETINT -> Integer.toUnsignedLong(input.readInt());
            case GETCH -> Integer.toUnsignedLong(input.readChar());
            case GETFLOAT -> Integer.toUnsignedLong(input.readFloatBits());
            case GETARRAY, GETFARRAY -> readArray(function == RuntimeFunction.GETFARRAY);
            case MEMSET -> fill(getArgument(0), (int) getArgument(1), getArgument(2));
            case MEMCPY, MEMMOVE -> copy(getArgument(0), getArgument(1), getArgument(2));
            default -> {
                print(function);
                yield 0;
            }
        };
    }

    private void print(RuntimeFunction function) {
        switch (function) {
            case PUTINT -> printNumber(getArgument(0), false);
            case PUTCH -> output.write((int) getArgument(0), pc);
            case PUTFLOAT -> printNumber(getArgument(Abi.ARGUMENT_REGISTERS), true);
            case PUTARRAY, PUTFARRAY -> printArray(function == RuntimeFunction.PUTFARRAY);
            case PUTF ->
                Printf.format(
                        readString(getArgument(0), Integer.MAX_VALUE),
                        new VariableArguments(),
                        text -> output.write(text, pc));
            default -> {}
        }
    }

    private void printNumber(long value, boolean isFloat) {
        output.write(
                isFloat
                        ? FloatFormatter.formatHex(Double.longBitsToDouble(FloatOps.widen(value)))
                        : Integer.toString((int) value),
                pc);
    }

    private void printArray(boolean isFloat) {
        int count = (int) getArgument(0);
        output.write(count + ":", pc);
        for (int i = 0; i < count; i++) {
            long value = requireDefined(memory.load32(arguments[1], 4L * i, pc));
            output.write(' ', pc);
            printNumber(value, isFloat);
        }
        output.write('\n', pc);
    }

    private long readArray(boolean isFloat) {
        int count = input.readInt();
        for (int i = 0; i < count; i++) {
            memory.store32(
                    arguments[0],
                    4L * i,
                    Integer.toUnsignedLong(isFloat ? input.readFloatBits() : input.readInt()),
                    pc);
        }
        return Integer.toUnsignedLong(count);
    }

    private String readString(long address, int maxBytes) {
        StringBuilder text = new StringBuilder();
        while (text.length() < maxBytes) {
            long next = requireDefined(memory.load8(address, text.length(), pc));
            if (next == 0) {
                break;
            }
            text.append((char) next);
        }
        return text.toString();
    }

    private long fill(long to, int value, long bytes) {
        if (bytes != 0) {
            memory.fill(to, bytes, value & 0xff, pc);
        }
        charge(14 + bytes / 16, 0, 2 + bytes / 32);
        return to;
    }

    private long copy(long to, long from, long bytes) {
        if (bytes != 0) {
            memory.checkAddress(to, 0, bytes, pc);
            memory.checkAddress(from, 0, bytes, pc);
        }
        int step = (to | from | bytes) % 4 == 0 ? 4 : 1;
        for (long done = 0; done < bytes; done += step) {
            long i = to < from ? done : bytes - step - done;
            if (step == 4) {
                memory.store32(to, i, memory.load32(from, i, pc), pc);
            } else {
                memory.store8(to, i, memory.load8(from, i, pc), pc);
            }
        }
        charge(14 + bytes * 5 / 32, 2 + bytes / 16, 2 + bytes / 16);
        return to;
    }

    private void charge(long executed, long loads, long stores) {
        Charge charge = charges.computeIfAbsent(pc, _ -> new Charge());
        charge.instructions += executed;
        charge.loads += loads;
        charge.stores += stores;
        instructions += executed;
        if (timer != null) {
            timer.stall(executed, pc);
        }
    }

    private long getArgument(int index) {
        return requireDefined(arguments[index]);
    }

    private long requireDefined(long value) {
        if (Poison.is(value)) {
            throw new Trap(Trap.Reason.UNDEFINED_ARGUMENT, value, pc);
        }
        return value;
    }

    /**
     * Variadic arguments under AAPCS64: each register class uses its own registers, and then both share the stack.
     */
    private final class VariableArguments implements Printf.Arguments {
        private int nextIntegerRegister = 1;
        private int nextFloatRegister;
        private long nextStackSlot;

        @Override
        public int nextInt() {
            return (int) nextInteger(Integer.BYTES);
        }

        @Override
        public String nextString(int maxBytes) {
            return readString(nextInteger(Long.BYTES), maxBytes);
        }

        @Override
        public double nextDouble() {
            return Double.longBitsToDouble(
                    nextFloatRegister < Abi.ARGUMENT_REGISTERS
                            ? getArgument(Abi.ARGUMENT_REGISTERS + nextFloatRegister++)
                            : readStackArgument(Double.BYTES));
        }

        private long nextInteger(int bytes) {
            return nextIntegerRegister < Abi.ARGUMENT_REGISTERS
                    ? getArgument(nextIntegerRegister++)
                    : readStackArgument(bytes);
        }

        private long readStackArgument(int bytes) {
            return requireDefined(memory.load(memory.sp, Abi.STACK_ARGUMENT_BYTES * nextStackSlot++, bytes, pc));
        }
    }
}
