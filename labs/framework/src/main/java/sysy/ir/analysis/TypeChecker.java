package sysy.ir.analysis;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import sysy.ir.Alloca;
import sysy.ir.Builtin;
import sysy.ir.Call;
import sysy.ir.Callee;
import sysy.ir.Compare;
import sysy.ir.Constant;
import sysy.ir.Instruction;
import sysy.ir.Type;
import sysy.ir.Value;

/** Checks the operand and result types of an instruction against its opcode. */
final class TypeChecker {
    private TypeChecker() {}

    static boolean isWellTyped(Instruction instruction) {
        Type type = instruction.type();
        List<Type> operandTypes = new ArrayList<>();
        for (Value operand : instruction.operands()) {
            operandTypes.add(operand.type());
        }
        Type first = operandTypes.isEmpty() ? Type.VOID : operandTypes.getFirst();
        boolean isArithmeticInteger = type.isInteger() && type.bits() > 1;
        boolean isBinary = operandTypes.equals(List.of(type, type));
        boolean isUnary = operandTypes.size() == 1 && first.isVector() == type.isVector();
        return switch (instruction.op()) {
            case ADD, SUB, MUL, SMIN, SMAX -> isArithmeticInteger && isBinary;
            case SDIV, SREM, UDIV, UREM, SHL, LSHR, ASHR ->
                isArithmeticInteger && isBinary && (!type.isVector() || instruction.operand(1) instanceof Constant);
            case AND, OR, XOR -> type.isInteger() && isBinary;
            case ABS -> isArithmeticInteger && operandTypes.equals(List.of(type));
            case FADD, FSUB, FMUL, FDIV -> type.isFloat() && isBinary;
            case FNEG -> type.isFloat() && operandTypes.equals(List.of(type));
            case ICMP -> operandTypes.equals(List.of(first, first)) && first.bits() > 1;
            case FCMP ->
                operandTypes.equals(List.of(first, first))
                        && !((Compare) instruction).condition().isUnsigned();
            case SELECT -> type != Type.VOID && operandTypes.equals(List.of(type.truth(), type, type));
            case SEXT, ZEXT -> isUnary && isArithmeticInteger && first.isInteger() && first.bits() < type.bits();
            case TRUNC -> isUnary && first == Type.I64 && type == Type.I32;
            case SITOFP -> isUnary && first.scalar() == Type.I32 && type.isFloat();
            case FPTOSI -> isUnary && first.isFloat() && type.scalar() == Type.I32;
            case BITCAST -> isUnary && first != type && isWord(first.scalar()) && isWord(type.scalar());
            case SPLAT -> type.isVector() && isWord(first) && operandTypes.equals(List.of(type.scalar()));
            case EXTRACT ->
                isWord(type) && operandTypes.equals(List.of(type.vector(), Type.I32)) && hasValidLaneIndex(instruction);
            case INSERT ->
                type.isVector()
                        && isWord(type.scalar())
                        && operandTypes.equals(List.of(type, type.scalar(), Type.I32))
                        && hasValidLaneIndex(instruction);
            case REDUCE_ADD, REDUCE_SMIN, REDUCE_SMAX -> type == Type.I32 && operandTypes.equals(List.of(Type.V4I32));
            case ADDRESS ->
                operandTypes.equals(List.of(Type.PTR, Type.I32)) || operandTypes.equals(List.of(Type.PTR, Type.I64));
            case ALLOCA -> isWord(((Alloca) instruction).element());
            case LOAD -> isWord(type.scalar()) && operandTypes.equals(List.of(Type.PTR));
            case STORE -> isWord(first.scalar()) && operandTypes.equals(List.of(first, Type.PTR));
            case CALL -> matchesSignature(((Call) instruction).callee(), operandTypes);
            case PHI -> type != Type.VOID && operandTypes.equals(Collections.nCopies(operandTypes.size(), type));
            case JUMP -> operandTypes.isEmpty();
            case BRANCH -> operandTypes.equals(List.of(Type.I1));
            case RETURN -> first == instruction.block().function().returnType();
        };
    }

    private static boolean isWord(Type type) {
        return type == Type.I32 || type == Type.FLOAT;
    }

    private static boolean hasValidLaneIndex(Instruction instruction) {
        return instruction.operand(instruction.operandCount() - 1) instanceof Constant lane
                && lane.value() >= 0
                && lane.value() < Type.LANES;
    }

    private static boolean matchesSignature(Callee callee, List<Type> operandTypes) {
        List<Type> expectedTypes = callee.parameterTypes();
        if (callee instanceof Builtin builtin && builtin.isVariadic() && operandTypes.size() > expectedTypes.size()) {
            return operandTypes.subList(0, expectedTypes.size()).equals(expectedTypes)
                    && operandTypes.stream().allMatch(type -> isWord(type) || type == Type.PTR);
        }
        return operandTypes.equals(expectedTypes);
    }
}
