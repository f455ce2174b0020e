package sysy.baseline;

import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import sysy.aarch64.Abi;
import sysy.aarch64.Address;
import sysy.aarch64.Cond;
import sysy.aarch64.Imm;
import sysy.aarch64.Opcode;
import sysy.aarch64.Operand;
import sysy.aarch64.PhysReg;
import sysy.aarch64.RegOperand;
import sysy.aarch64.StackSlot;
import sysy.aarch64.Symbol;
import sysy.aarch64.View;
import sysy.ir.Alloca;
import sysy.ir.BasicBlock;
import sysy.ir.Call;
import sysy.ir.Compare;
import sysy.ir.Constant;
import sysy.ir.ElementAddress;
import sysy.ir.Global;
import sysy.ir.Instruction;
import sysy.ir.Op;
import sysy.ir.Parameter;
import sysy.ir.Phi;
import sysy.ir.Terminator;
import sysy.ir.Type;
import sysy.ir.Value;
import sysy.lowering.Argument;
import sysy.lowering.Translate;
import sysy.mir.Block;
import sysy.mir.Instr;
import sysy.mir.Instrs;
import sysy.mir.MirFunction;

/**
 * The state of {@link StackSelector} for one function. Operand n is loaded into argument register n, and the result
 * is computed in argument register 0.
 */
final class StackTranslation {
    private final sysy.ir.Function source;
    private final MirFunction function;
    private final Map<BasicBlock, Block> blocks = new HashMap<>();
    private final Map<Value, StackSlot> slots = new HashMap<>();

    /**
     * For phi elimination, a second slot for each phi, to which the predecessors store its incoming value. This
     * preserves the parallel-copy semantics of a block's phis.
     */
    private final Map<Value, StackSlot> phiInputSlots = new HashMap<>();

    private Block currentBlock;
    private int line;

    StackTranslation(sysy.ir.Function source) {
        this.source = source;
        this.function = new MirFunction(source.symbol());
        source.blocks().forEach(block -> blocks.put(block, function.newBlock()));
        this.currentBlock = function.entry();
    }

    MirFunction run() {
        List<Argument> locations = Argument.of(source);
        for (Parameter parameter : source.parameters()) {
            Argument location = locations.get(parameter.index());
            if (location.register() == null) {
                slots.put(parameter, function.newArgumentSlot(StackSlot.Kind.INCOMING, location.position()));
            } else {
                emit(Instrs.store(location.register(), getSlot(parameter)));
            }
        }
        for (BasicBlock block : source.blocks()) {
            currentBlock = getMirBlock(block);
            for (Instruction instruction : block) {
                line = instruction.line();
                translateInstruction(instruction);
                if (instruction.type() != Type.VOID && !(instruction instanceof Alloca)) {
                    emit(Instrs.store(getFixedRegister(0, instruction), getSlot(instruction)));
                }
            }
        }
        return function;
    }

    private void translateInstruction(Instruction instruction) {
        if (instruction instanceof Call call) {
            translateCall(call);
        } else if (instruction instanceof Terminator terminator) {
            translateTerminator(terminator);
        } else if (instruction instanceof Phi phi) {
            emit(Instrs.load(getFixedRegister(0, phi), getPhiInputSlot(phi)));
        } else if (!(instruction instanceof Alloca)) {
            RegOperand[] operands = new RegOperand[instruction.operandCount()];
            Arrays.setAll(
                    operands, i -> loadValue(instruction.operand(i), getFixedRegister(i, instruction.operand(i))));
            if (instruction.is(Op.STORE)) {
                emit(Opcode.STR, operands[0], Address.of(operands[1]));
            } else {
                translateOperation(instruction, getFixedRegister(0, instruction), operands);
            }
        }
    }

    private void translateOperation(Instruction instruction, RegOperand result, RegOperand[] operands) {
        boolean isBoolean = instruction.operand(0).type() == Type.I1;
        switch (instruction.op()) {
            case LOAD -> emit(Opcode.LDR, result, Address.of(operands[0]));
            case SREM, UREM -> {
                emit(Opcode.SDIV, getFixedRegister(2, instruction), operands[0], operands[1]);
                emit(Opcode.MSUB, result, getFixedRegister(2, instruction), operands[1], operands[0]);
            }
            case SMIN, SMAX -> {
                emit(Opcode.CMP, operands[0], operands[1]);
                emit(Opcode.CSEL, result, operands[0], operands[1], instruction.is(Op.SMIN) ? Cond.LT : Cond.GT);
            }
            case ABS -> {
                emit(Opcode.CMP, operands[0], Imm.ZERO);
                emit(Opcode.CNEG, result, operands[0], Cond.LT);
            }
            case ICMP, FCMP -> {
                emit(instruction.is(Op.FCMP) ? Opcode.FCMP : Opcode.CMP, operands[0], operands[1]);
                emit(Opcode.CSET, result, Translate.cond(((Compare) instruction).condition(), instruction.is(Op.FCMP)));
            }
            case SELECT -> {
                emit(Opcode.CMP, operands[0], Imm.ZERO);
                emit(
                        instruction.type().isFloat() ? Opcode.FCSEL : Opcode.CSEL,
                        result,
                        operands[1],
                        operands[2],
                        Cond.NE);
            }
            case SEXT -> emit(isBoolean ? Opcode.NEG : Opcode.SXTW, result, isBoolean ? result : operands[0]);
            case ZEXT, TRUNC -> {
                // Loading a w register cleared its upper half, and storing one ignores it.
            }
            case ADDRESS -> {
                if (operands[1].view() == View.W) {
                    emit(Opcode.SXTW, operands[1].as(View.X), operands[1]);
                }
                emit(Instrs.constant(getFixedRegister(2, instruction), ((ElementAddress) instruction).stride()));
                emit(Opcode.MADD, result, operands[1].as(View.X), getFixedRegister(2, instruction), operands[0]);
            }
            default ->
                emit(
                        Translate.opcode(instruction.op()).orElseThrow(),
                        Stream.concat(Stream.of(result), Stream.of(operands)).toArray(Operand[]::new));
        }
    }

    private void translateCall(Call call) {
        List<Argument> locations = Argument.of(call);
        // Stack arguments are stored first, while register 0 is still available as a scratch register.
        for (int i = 0; i < locations.size(); i++) {
            Argument location = locations.get(i);
            if (location.register() == null) {
                RegOperand value = loadArgument(
                        call.operand(i), getFixedRegister(0, call.operand(i)).as(location.width()));
                emit(Instrs.store(value, function.newArgumentSlot(StackSlot.Kind.OUTGOING, location.position())));
            }
        }
        for (int i = 0; i < locations.size(); i++) {
            RegOperand register = locations.get(i).register();
            if (register != null) {
                loadArgument(call.operand(i), register);
            }
        }
        List<RegOperand> results = call.type() == Type.VOID ? List.of() : List.of(Translate.result(call.type()));
        emit(Instrs.call(call.callee().symbol(), Argument.registers(locations), results));
    }

    private RegOperand loadArgument(Value value, RegOperand destination) {
        if (destination.view() == View.D) {
            emit(Opcode.FCVT, destination, loadValue(value, destination.as(View.S)));
            return destination;
        }
        return loadValue(value, destination);
    }

    private void translateTerminator(Terminator terminator) {
        for (BasicBlock target : terminator.targets()) {
            for (Phi phi : target.phis()) {
                emit(Instrs.store(
                        loadValue(phi.valueFrom(terminator.block()), getFixedRegister(0, phi)), getPhiInputSlot(phi)));
            }
        }
        List<RegOperand> operands = terminator.operands().stream()
                .map(value -> loadValue(value, getFixedRegister(0, value)))
                .toList();
        if (terminator.is(Op.RETURN)) {
            emit(Instrs.ret(operands));
            return;
        }
        if (terminator.is(Op.BRANCH)) {
            emit(
                    Opcode.CBNZ,
                    operands.getFirst(),
                    getMirBlock(terminator.target(0)).label());
        }
        emit(Instrs.jump(getMirBlock(terminator.target(terminator.targets().size() - 1))));
    }

    private RegOperand loadValue(Value value, RegOperand destination) {
        switch (value) {
            case Constant constant -> {
                // A float constant is materialized in x8, which is never an argument register.
                RegOperand bits = constant.type().isFloat() ? PhysReg.X8.as(View.W) : destination;
                emit(Instrs.constant(bits, constant.value()));
                if (constant.type().isFloat()) {
                    emit(Opcode.FMOV, destination, bits);
                }
            }
            case Global global -> emit(Opcode.LA, destination, new Symbol(global.name()));
            case Alloca alloca -> {
                StackSlot slot =
                        slots.computeIfAbsent(alloca, _ -> function.newLocal((int) alloca.bytes(), Type.WORD_BYTES));
                emit(Opcode.LEA, destination, Address.of(slot));
            }
            default -> emit(Instrs.load(destination, getSlot(value)));
        }
        return destination;
    }

    private static RegOperand getFixedRegister(int index, Value value) {
        View width = Translate.width(value.type());
        return Abi.argument(width.regClass(), index).as(width);
    }

    private StackSlot getSlot(Value value) {
        return slots.computeIfAbsent(value, _ -> function.newSpillSlot(Translate.width(value.type())));
    }

    private StackSlot getPhiInputSlot(Phi phi) {
        return phiInputSlots.computeIfAbsent(phi, _ -> function.newSpillSlot(Translate.width(phi.type())));
    }

    private Block getMirBlock(BasicBlock block) {
        return Objects.requireNonNull(blocks.get(block));
    }

    private void emit(Opcode opcode, Operand... operands) {
        emit(Instr.of(opcode, operands));
    }

    private void emit(Instr instr) {
        currentBlock.add(instr.withNotes(instr.notes().withLine(line)));
    }
}
