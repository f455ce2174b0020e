package sysy.sim;

import java.util.List;
import java.util.Locale;

/**
 * A run-time error that terminated the simulated program, with its stack trace.
 *
 * @param cause one sentence, which may quote the program's names and values
 * @param stack the faulting instruction, then its call sites, innermost first; empty if nothing had run
 * @param omittedCalls the number of outer frames truncated from {@code stack}
 */
public record Fault(Kind kind, String cause, List<Location> stack, long omittedCalls) {
    /** The violated rule. A kind reveals nothing about the program, so it is safe to show for a hidden test. */
    public enum Kind {
        /** No {@code main}, an undefined symbol, or an instruction or branch that the assembler would reject. */
        INVALID_CODE,
        MISALIGNED_STACK,
        /** A function returned with sp, x30 or a callee-saved or otherwise preserved register modified. */
        REGISTER_NOT_PRESERVED,
        /** An address, a branch or the output depends on a register that a call clobbered. */
        CLOBBERED_VALUE,
        /** An address, a branch or the output depends on an uninitialized register or stack slot. */
        UNDEFINED_VALUE,
        BELOW_STACK_POINTER,
        BAD_ADDRESS,
        STORE_TO_CONSTANT,
        STACK_OVERFLOW,
        /** Control ran off the end of a function, or reached a trap. */
        BAD_CONTROL_FLOW,
        MEMORY_LIMIT,
        OUTPUT_LIMIT,
        OUT_OF_FUEL;

        @Override
        public String toString() {
            return name().toLowerCase(Locale.ROOT).replace('_', ' ');
        }
    }

    /**
     * The location of an instruction.
     *
     * @param position its index in the block
     * @param line the SysY line for MIR and the file's own line for assembly, or 0 if unknown
     */
    public record Location(String function, String block, int position, String instruction, int line) {
        @Override
        public String toString() {
            return function + ", " + block + (line == 0 ? "" : ", line " + line) + ": " + instruction;
        }
    }

    public Fault {
        stack = List.copyOf(stack);
    }

    /** Formats the kind and the cause, followed by one line for each stack frame. */
    @Override
    public String toString() {
        StringBuilder text = new StringBuilder().append(kind).append(": ").append(cause);
        for (int i = 0; i < stack.size(); i++) {
            text.append(i == 0 ? "\n  in " : "\n  called from ").append(stack.get(i));
        }
        return omittedCalls == 0 ? text.toString() : text + "\n  and " + omittedCalls + " more calls";
    }
}
