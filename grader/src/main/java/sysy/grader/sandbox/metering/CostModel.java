package sysy.grader.sandbox.metering;

import java.lang.classfile.Instruction;
import java.lang.classfile.Opcode;

/**
 * The fuel that each bytecode instruction costs, in tenths of a nanosecond. The costs are near the least time that
 * JIT-compiled code takes on a current x86-64 core, so a limit in seconds allows about that much CPU time, or more.
 */
final class CostModel {
    private CostModel() {}

    static int getCost(Instruction instruction) {
        Opcode opcode = instruction.opcode();
        return switch (opcode.kind()) {
            case LOAD, STORE, CONSTANT, STACK, CONVERT, NOP, RETURN, DISCONTINUED_JSR, DISCONTINUED_RET -> 0;
            case INCREMENT -> 1;
            case OPERATOR ->
                switch (opcode) {
                    case IDIV, IREM, LDIV, LREM, FDIV, FREM, DDIV, DREM -> 10;
                    default -> 1;
                };
            case BRANCH -> 2;
            case FIELD_ACCESS, ARRAY_LOAD, ARRAY_STORE -> 3;
            case TYPE_CHECK, TABLE_SWITCH, LOOKUP_SWITCH -> 10;
            case INVOKE -> opcode == Opcode.INVOKEINTERFACE ? 40 : 10;
            case INVOKE_DYNAMIC, MONITOR -> 50;
            case NEW_OBJECT, NEW_PRIMITIVE_ARRAY, NEW_REF_ARRAY, NEW_MULTI_ARRAY -> 120;
            // This includes the stack trace, which native code fills in.
            case THROW_EXCEPTION -> 5_000;
        };
    }
}
