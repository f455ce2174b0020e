package sysy.reference.codegen.isel;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import sysy.aarch64.Opcode;
import sysy.aarch64.RegClass;
import sysy.aarch64.RegOperand;
import sysy.aarch64.StackSlot;
import sysy.aarch64.View;
import sysy.ir.Alloca;
import sysy.ir.BasicBlock;
import sysy.ir.Call;
import sysy.ir.Function;
import sysy.ir.Instruction;
import sysy.ir.Op;
import sysy.ir.Parameter;
import sysy.ir.Terminator;
import sysy.ir.Value;
import sysy.lowering.Argument;
import sysy.lowering.Translate;
import sysy.mir.Instrs;

/** Call lowering: lowers calls, returns and formal parameters according to the AAPCS64 calling convention. */
final class CallLowering {
    private final MirBuilder builder;
    private final Function source;
    private final boolean hasLocals;
    private final Map<Integer, StackSlot> outgoingSlots = new HashMap<>();

    CallLowering(MirBuilder builder, Function source) {
        this.builder = builder;
        this.source = source;
        this.hasLocals = source.entry().instructions().stream().anyMatch(Alloca.class::isInstance);
    }

    void lowerFormalParameters() {
        List<Argument> locations = Argument.of(source);
        for (Parameter parameter : source.parameters()) {
            Argument location = locations.get(parameter.index());
            RegOperand register = location.register();
            if (register != null && builder.isDemanded(parameter)) {
                builder.emit(Instrs.copy(builder.getResultReg(parameter).reg(), register.reg(), location.width()));
            }
        }
    }

    void select(Call call) {
        builder.beginInstruction(call);
        List<Argument> locations = Argument.of(call);
        List<Value> values = call.operands();
        // Store stack arguments first, to keep the live ranges of the argument registers short.
        for (int i = 0; i < locations.size(); i++) {
            Argument location = locations.get(i);
            if (location.register() == null) {
                StackSlot slot = outgoingSlots.computeIfAbsent(
                        location.position(),
                        stackOffset -> builder.getFunction().newArgumentSlot(StackSlot.Kind.OUTGOING, stackOffset));
                builder.emit(Instrs.store(
                        location.width() == View.D
                                ? promoteToDouble(values.get(i))
                                : builder.getOperandRegOrZero(values.get(i)),
                        slot));
            }
        }
        // Floats precede integers, because materializing a float constant may need an integer register.
        for (RegClass regClass : List.of(RegClass.FLOAT, RegClass.INT)) {
            for (int i = 0; i < locations.size(); i++) {
                RegOperand register = locations.get(i).register();
                if (register == null || register.view().regClass() != regClass) {
                    continue;
                }
                if (register.view() == View.D) {
                    builder.emit(Instrs.copy(
                            register.reg(), promoteToDouble(values.get(i)).reg(), View.D));
                } else {
                    builder.moveInto(register, values.get(i));
                }
            }
        }
        emitCall(call, Argument.registers(locations));
    }

    private void emitCall(Call call, List<RegOperand> arguments) {
        String callee = call.callee().symbol();
        if (isTailCall(call)) {
            builder.emit(Instrs.tailCall(callee, arguments));
        } else if (builder.isDemanded(call)) {
            RegOperand result = Translate.result(call.type());
            builder.emit(Instrs.call(callee, arguments, List.of(result)));
            builder.emit(Instrs.copy(builder.getResultReg(call).reg(), result.reg(), result.view()));
        } else {
            builder.emit(Instrs.call(callee, arguments, List.of()));
        }
    }

    private RegOperand promoteToDouble(Value value) {
        return builder.emitToTemporary(View.D, Opcode.FCVT, builder.getOperandReg(value));
    }

    void lowerReturn(List<Value> results) {
        List<RegOperand> registers = new ArrayList<>();
        for (Value value : results) {
            registers.add(Translate.result(value.type()));
            builder.moveInto(Translate.result(value.type()), value);
        }
        builder.emit(Instrs.ret(registers));
    }

    /**
     * Returns whether {@code instruction} is a call in tail position whose callee needs nothing in the caller's
     * frame: no local and no stack argument.
     */
    boolean isTailCall(@Nullable Instruction instruction) {
        if (hasLocals
                || !(instruction instanceof Call call)
                || !(call.next() instanceof Terminator next)
                || next.is(Op.BRANCH)) {
            return false;
        }
        Optional<List<Value>> results =
                next.is(Op.RETURN) ? Optional.of(next.operands()) : findReturnValues(call.block(), next.target(0));
        return results.isPresent()
                && results.get().stream().allMatch(call::equals)
                && Argument.of(call).stream().allMatch(location -> location.register() != null);
    }

    /**
     * Returns the values that the function returns along the edge from {@code from} to {@code to}, or empty unless
     * {@code to} contains only phis and a return.
     */
    static Optional<List<Value>> findReturnValues(BasicBlock from, BasicBlock to) {
        Instruction first = to.firstAfterPhis();
        if (!first.is(Op.RETURN)) {
            return Optional.empty();
        }
        return Optional.of(
                first.operands().stream().map(value -> to.incoming(value, from)).toList());
    }
}
