package sysy.ir.text;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.StringJoiner;
import sysy.ir.Alloca;
import sysy.ir.BasicBlock;
import sysy.ir.Builtin;
import sysy.ir.Call;
import sysy.ir.Callee;
import sysy.ir.Compare;
import sysy.ir.Constant;
import sysy.ir.ElementAddress;
import sysy.ir.Function;
import sysy.ir.Instruction;
import sysy.ir.Op;
import sysy.ir.Phi;
import sysy.ir.Terminator;
import sysy.ir.Type;
import sysy.ir.Value;

/** Prints one function. Values are numbered in the order in which they are printed. */
final class FunctionPrinter {
    private final Function function;
    private final StringBuilder out;
    private final Set<String> declarations;
    private final Map<Value, String> names = new HashMap<>();
    private int auxiliaryCount;

    /** Creates a printer that appends to {@code out}, and adds each external callee to {@code declarations}. */
    FunctionPrinter(Function function, StringBuilder out, Set<String> declarations) {
        this.function = function;
        this.out = out;
        this.declarations = declarations;
    }

    void print() {
        for (Instruction instruction : function.instructions()) {
            if (instruction.type() != Type.VOID) {
                names.put(instruction, "%v" + names.size());
            }
        }
        out.append(function.isMain() ? "define dso_local " : "define internal ");
        out.append(function.returnType()).append(' ').append(function);
        out.append('(').append(formatTyped(function.parameters())).append(") nounwind ");
        out.append(IrSyntax.NO_BUILTINS).append(" {\n");
        for (BasicBlock block : function.blocks()) {
            out.append(block.name()).append(":\n");
            for (Instruction instruction : block) {
                String text = formatInstruction(instruction);
                out.append("  ").append(instruction.type() == Type.VOID ? "" : formatValue(instruction) + " = ");
                out.append(text).append(instruction.line() > 0 ? " ; line " + instruction.line() : "");
                out.append('\n');
            }
        }
        out.append("}\n");
    }

    private String formatInstruction(Instruction instruction) {
        Op op = instruction.op();
        return switch (op.form()) {
            case UNARY -> op.mnemonic() + " " + formatTyped(instruction.operand(0));
            case BINARY -> op.mnemonic() + " " + formatOperandPair(instruction);
            case CONVERSION ->
                op == Op.FPTOSI
                        ? formatIntrinsicCall(instruction)
                        : op.mnemonic() + " " + formatTyped(instruction.operand(0)) + " to " + instruction.type();
            case UNARY_INTRINSIC, BINARY_INTRINSIC -> formatIntrinsicCall(instruction);
            case SPECIAL -> op.mnemonic() + " " + formatOperands(instruction);
        };
    }

    private String formatOperands(Instruction instruction) {
        List<Value> operands = instruction.operands();
        return switch (instruction.op()) {
            case ICMP, FCMP ->
                IrSyntax.formatPredicate(((Compare) instruction).condition(), instruction.is(Op.FCMP)) + " "
                        + formatOperandPair(instruction);
            case SPLAT -> {
                Type type = instruction.type();
                String lane = printAuxiliaryInstruction(
                        "insertelement " + type + " poison, " + formatTyped(operands) + ", i32 0");
                yield type + " " + lane + ", " + type + " poison, <4 x i32> zeroinitializer";
            }
            case ADDRESS -> "[" + ((ElementAddress) instruction).stride() + " x i8], " + formatTyped(operands);
            case ALLOCA -> {
                Alloca alloca = (Alloca) instruction;
                yield "[" + alloca.length() + " x " + alloca.element() + "], align 4";
            }
            case LOAD -> instruction.type() + ", " + formatTyped(operands) + ", align 4";
            case STORE -> formatTyped(operands) + ", align 4";
            case CALL -> formatCall((Call) instruction);
            case PHI -> {
                StringJoiner entries = new StringJoiner(", ", instruction.type() + " ", "");
                for (int i = 0; i < operands.size(); i++) {
                    entries.add("[ " + formatValue(operands.get(i)) + ", %" + ((Phi) instruction).source(i) + " ]");
                }
                yield entries.toString();
            }
            case JUMP -> "label %" + ((Terminator) instruction).target(0);
            case BRANCH -> formatBranch((Terminator) instruction);
            default -> operands.isEmpty() ? "void" : formatTyped(operands);
        };
    }

    private String formatBranch(Terminator branch) {
        String text = formatTyped(branch.condition()) + ", label %" + branch.target(0) + ", label %" + branch.target(1);
        if (branch.probability().isEmpty()) {
            return text;
        }
        long weight = toBranchWeight(branch.probability().getAsDouble());
        String loopTest = branch.loopTest()
                .map(test -> "i32 " + toBranchWeight(test.first()) + ", i32 " + toBranchWeight(test.later()))
                .orElse("");
        return text + ", !prof !{!\"branch_weights\", i32 " + weight + ", i32 "
                + (Terminator.PROBABILITY_SCALE - weight) + "}"
                + (branch.isMeasured() ? ", !measured !{" + loopTest + "}" : "");
    }

    private static long toBranchWeight(double probability) {
        return Math.round(probability * Terminator.PROBABILITY_SCALE);
    }

    private String formatIntrinsicCall(Instruction instruction) {
        List<Value> arguments = instruction.operands();
        if (instruction.is(Op.ABS)) {
            arguments.add(Constant.FALSE);
        }
        String callee = instruction.type() + " @"
                + IrSyntax.getIntrinsicName(
                        instruction.op(), arguments.getFirst().type());
        StringJoiner types = new StringJoiner(", ", "(", ")");
        for (Value argument : arguments) {
            types.add(argument.type().toString());
        }
        declarations.add("declare " + callee + types);
        return "call " + callee + "(" + formatTyped(arguments) + ")";
    }

    private String formatCall(Call call) {
        Callee callee = call.callee();
        boolean variadic = callee instanceof Builtin builtin && builtin.isVariadic();
        String signature = "";
        if (callee instanceof Builtin) {
            StringJoiner types = new StringJoiner(", ", "(", variadic ? ", ...)" : ")");
            for (Type type : callee.parameterTypes()) {
                types.add(type.toString());
            }
            declarations.add("declare " + call.type() + " @" + callee.symbol() + types + " nounwind");
            signature = variadic ? " " + types : "";
        }
        StringJoiner arguments = new StringJoiner(", ", "(", ")");
        for (Value argument : call.operands()) {
            boolean isPromoted = variadic && argument.type().isFloat();
            arguments.add(
                    isPromoted
                            ? "double " + printAuxiliaryInstruction("fpext " + formatTyped(argument) + " to double")
                            : formatTyped(argument));
        }
        return call.type() + signature + " @" + callee.symbol() + arguments
                + (call.isIntrinsic() ? " " + IrSyntax.INTRINSIC : "");
    }

    /** Prints the auxiliary instruction {@code text}, which LLVM requires and the IR omits. Returns its name. */
    private String printAuxiliaryInstruction(String text) {
        String name = "%h" + auxiliaryCount++;
        out.append("  ").append(name).append(" = ").append(text).append('\n');
        return name;
    }

    private String formatOperandPair(Instruction instruction) {
        return formatTyped(instruction.operand(0)) + ", " + formatValue(instruction.operand(1));
    }

    private String formatTyped(List<? extends Value> values) {
        StringJoiner list = new StringJoiner(", ");
        for (Value value : values) {
            list.add(formatTyped(value));
        }
        return list.toString();
    }

    private String formatTyped(Value value) {
        return value.type() + " " + formatValue(value);
    }

    private String formatValue(Value value) {
        if (value instanceof Constant constant) {
            return IrSyntax.formatConstant(constant);
        }
        return value instanceof Instruction ? names.getOrDefault(value, "%erased") : value.toString();
    }
}
