package sysy.grader.sandbox;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.List;

/** Compiles the {@link Syscall} allowlist to a classic BPF program, as described in {@code seccomp(2)}. */
final class SeccompFilter {
    private static final int INSTRUCTION_BYTES = 8;

    // Opcodes.
    private static final int LOAD_WORD = 0x20;
    private static final int JUMP_IF_EQUAL = 0x15;
    private static final int JUMP_IF_ANY_BIT_SET = 0x45;
    private static final int RETURN = 0x06;

    // Offsets in struct seccomp_data.
    private static final int NUMBER_OFFSET = 0;
    private static final int ARCHITECTURE_OFFSET = 4;
    private static final int ARGUMENTS_OFFSET = 16;

    private static final Instruction ALLOW = Instruction.of(RETURN, 0x7FFF_0000);
    private static final Instruction FAIL_WITH_EPERM = Instruction.of(RETURN, 0x0005_0000 | 1);

    /** The result of an unlisted call. On ENOSYS, libc retries with the older call that it replaces. */
    private static final Instruction FAIL_WITH_ENOSYS = Instruction.of(RETURN, 0x0005_0000 | 38);

    private SeccompFilter() {}

    /** A {@code struct sock_filter}. A jump skips {@code trueOffset} or {@code falseOffset} instructions. */
    record Instruction(int opcode, int trueOffset, int falseOffset, int operand) {
        static Instruction of(int opcode, int operand) {
            return new Instruction(opcode, 0, 0, operand);
        }
    }

    /** The code that decides whether one system call is allowed. Each of its paths returns. */
    record Condition(List<Instruction> code) {
        static final Condition ALWAYS = new Condition(List.of(ALLOW));
        static final Condition NEVER = new Condition(List.of(FAIL_WITH_EPERM));

        static Condition anyBitSet(int argumentIndex, int mask) {
            return testBits(argumentIndex, mask, ALLOW, FAIL_WITH_EPERM);
        }

        static Condition noBitsSet(int argumentIndex, int mask) {
            return testBits(argumentIndex, mask, FAIL_WITH_EPERM, ALLOW);
        }

        static Condition oneOf(int argumentIndex, int... values) {
            List<Instruction> code = new ArrayList<>(List.of(loadArgument(argumentIndex)));
            for (int value : values) {
                code.addAll(List.of(new Instruction(JUMP_IF_EQUAL, 0, 1, value), ALLOW));
            }
            code.add(FAIL_WITH_EPERM);
            return new Condition(List.copyOf(code));
        }

        private static Condition testBits(int argumentIndex, int mask, Instruction ifSet, Instruction ifClear) {
            return new Condition(List.of(
                    loadArgument(argumentIndex), new Instruction(JUMP_IF_ANY_BIT_SET, 0, 1, mask), ifSet, ifClear));
        }

        /** Loads the low 32 bits. The kernel ignores the rest of each argument that {@link Syscall} tests. */
        private static Instruction loadArgument(int index) {
            return Instruction.of(LOAD_WORD, ARGUMENTS_OFFSET + Long.BYTES * index);
        }
    }

    /** Returns the program as an array of {@code struct sock_filter}. */
    static byte[] compile(Architecture architecture) {
        // The 32-bit calling convention of the same processor numbers its calls differently, so it is denied entirely.
        List<Instruction> program = new ArrayList<>(List.of(
                Instruction.of(LOAD_WORD, ARCHITECTURE_OFFSET),
                new Instruction(JUMP_IF_EQUAL, 1, 0, architecture.getAuditCode()),
                FAIL_WITH_ENOSYS,
                Instruction.of(LOAD_WORD, NUMBER_OFFSET)));
        for (Syscall syscall : Syscall.values()) {
            int number = syscall.getNumber(architecture);
            if (number != Syscall.ABSENT) {
                List<Instruction> code = syscall.getCondition().code();
                program.add(new Instruction(JUMP_IF_EQUAL, 0, code.size(), number));
                program.addAll(code);
            }
        }
        program.add(FAIL_WITH_ENOSYS);
        return encode(program);
    }

    private static byte[] encode(List<Instruction> program) {
        ByteBuffer buffer =
                ByteBuffer.allocate(program.size() * INSTRUCTION_BYTES).order(ByteOrder.LITTLE_ENDIAN);
        for (Instruction instruction : program) {
            buffer.putShort((short) instruction.opcode())
                    .put((byte) instruction.trueOffset())
                    .put((byte) instruction.falseOffset())
                    .putInt(instruction.operand());
        }
        return buffer.array();
    }
}
