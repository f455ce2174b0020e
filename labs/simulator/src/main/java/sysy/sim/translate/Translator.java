package sysy.sim.translate;

import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import sysy.aarch64.Abi;
import sysy.aarch64.Cond;
import sysy.aarch64.Effect;
import sysy.aarch64.Imm;
import sysy.aarch64.Opcode;
import sysy.aarch64.OperandSpec;
import sysy.aarch64.PhysReg;
import sysy.aarch64.Reg;
import sysy.mir.Instr;
import sysy.mir.Pseudos;
import sysy.sim.uop.InstrLocation;
import sysy.sim.uop.InvalidCodeException;
import sysy.sim.uop.MicroOpcode;
import sysy.sim.uop.ProgramImage;
import sysy.sim.uop.RuntimeFunction;
import sysy.sim.uop.TranslatedProgram;
import sysy.sim.uop.TranslationBlock;
import sysy.sim.uop.Uop;

/** Translator from a program image to micro-operations, with one translation block per CFG node. */
public final class Translator {
    private final ProgramImage image;
    private final boolean isTraced;
    private final InterproceduralCfg graph;
    private final FunctionInfo main;
    private final PhysicalLiveness liveness;
    private final MicroOpBuilder out;
    private final NzcvLowering flags;
    private final TranslationBlock[] blocks;

    private Translator(ProgramImage image, boolean isTraced) {
        this.image = image;
        this.isTraced = isTraced;
        this.graph = new InterproceduralCfg(image);
        this.main = graph.getFunction("main", null);
        this.liveness = new PhysicalLiveness(graph, main);
        this.out = new MicroOpBuilder(image);
        this.flags = new NzcvLowering(out, !isTraced);
        this.blocks = new TranslationBlock[graph.nodes.size()];
    }

    /**
     * Checks the program and translates it.
     *
     * @param isTraced whether each instruction reports the values that it writes
     * @throws InvalidCodeException if the program cannot run
     */
    public static TranslatedProgram translate(ProgramImage image, boolean isTraced) {
        return new Translator(image, isTraced).translate();
    }

    private TranslatedProgram translate() {
        graph.functions.values().forEach(this::recordReadWidths);
        Map<FunctionInfo, Integer> openCalls = countCallsReachingCycles();
        for (FunctionInfo functionInfo : graph.functions.values()) {
            out.cells.clearVirtualRegisters();
            recordReadWidths(functionInfo);
            VirtualLiveness virtuals = new VirtualLiveness(functionInfo, openCalls.getOrDefault(functionInfo, 0) > 0);
            CallingConventionChecks conventions =
                    new CallingConventionChecks(out, graph, functionInfo, virtuals, image.isAssembly());
            for (CfgNode node : functionInfo.nodes) {
                blocks[node.index] = translate(node, conventions);
            }
        }
        int[] segmentOf = new int[out.uops.size()];
        Map<Long, Integer> labels = new HashMap<>();
        for (TranslationBlock block : blocks) {
            Arrays.fill(segmentOf, block.start(), block.end(), block.index());
            if (!graph.nodes
                            .get(block.index())
                            .equals(graph.nodes.get(block.index()).owner.getEntry())
                    && block.first().position() == 0) {
                labels.put(block.address(), block.index());
            }
        }
        int result = out.getCell(PhysReg.X0);
        VirtualRegisterFile cells = out.cells;
        return new TranslatedProgram(
                image,
                out.uops.toArray(new Uop[0]),
                out.locations.toArray(new InstrLocation[0]),
                segmentOf,
                blocks,
                main.getEntry().index,
                result,
                out.getCell(PhysReg.SP),
                cells.getInitialValues(),
                cells.constants,
                cells.temporaries,
                cells.getPhysicalRegisterCells(),
                cells.origins,
                labels);
    }

    private void recordReadWidths(FunctionInfo functionInfo) {
        for (PhysReg reg : functionInfo.checked) {
            out.cells.recordRead(reg, 8);
        }
        for (CfgNode node : functionInfo.nodes) {
            for (InstrLocation site : node.locations) {
                Instr instr = site.instr();
                for (int i = 0; i < instr.operands().size(); i++) {
                    if (isTraced || instr.role(i) != OperandSpec.Role.DEF) {
                        out.cells.recordRead(instr.operand(i));
                    }
                }
                if (graph.findRuntimeCallee(instr).equals(Optional.of(RuntimeFunction.PUTF))) {
                    for (int i = 0; i < Abi.ARGUMENT_REGISTERS; i++) {
                        out.cells.recordRead(PhysReg.v(i), 8);
                    }
                }
            }
        }
    }

    /**
     * Counts, per function, the calls that reach a call graph cycle, by repeatedly removing leaves. A function with
     * no remaining calls cannot be recursive.
     */
    private Map<FunctionInfo, Integer> countCallsReachingCycles() {
        Map<FunctionInfo, Integer> calls = new HashMap<>();
        for (FunctionInfo callee : graph.functions.values()) {
            callee.callers.forEach(call -> calls.merge(call.owner, 1, Integer::sum));
        }
        Deque<FunctionInfo> leaves = new ArrayDeque<>(graph.functions.values());
        leaves.removeIf(calls::containsKey);
        while (!leaves.isEmpty()) {
            for (CfgNode call : leaves.pop().callers) {
                if (calls.merge(call.owner, -1, Integer::sum) == 0) {
                    leaves.push(call.owner);
                }
            }
        }
        return calls;
    }

    private TranslationBlock translate(CfgNode node, CallingConventionChecks conventions) {
        int start = out.uops.size();
        flags.clearDeferred();
        if (node == node.owner.getEntry()) {
            conventions.emitEntryChecks();
            out.finishInstruction(node.first);
        } else if (node.precedingCall != null) {
            conventions.emitAfterCall(node, node.precedingCall);
            out.finishInstruction(node.precedingCall);
        }
        long[] liveAfter = liveness.computeLiveAfter(node);
        int length = 0;
        for (int i = 0; i < liveAfter.length; i++) {
            InstrLocation site = node.locations.get(i);
            length += Pseudos.length(site.instr());
            if (!site.isImplied()) {
                translate(node, i, liveAfter, conventions);
            }
        }
        if (node.exit == CfgNode.Exit.FALL || node.exit == CfgNode.Exit.END) {
            out.emitEffect(
                    node.exit == CfgNode.Exit.FALL ? MicroOpcode.JUMP : MicroOpcode.TRAP, Uop.ZERO, Uop.ZERO, Uop.ZERO);
            out.finishInstruction(node.getLastLocation());
        }
        int next = node.next == null ? TranslationBlock.NONE : node.next.index;
        int target = node.target == null ? TranslationBlock.NONE : node.target.index;
        return new TranslationBlock(
                node.index,
                start,
                out.uops.size(),
                length,
                node.exit == CfgNode.Exit.JUMP ? target : next,
                target,
                node.address,
                node.first,
                node.locations,
                liveness.computeLocalLiveOut(node));
    }

    private void translate(CfgNode node, int index, long[] liveAfter, CallingConventionChecks conventions) {
        InstrLocation site = node.locations.get(index);
        Instr instr = site.instr();
        try {
            if (instr.isCall() || instr.isTerminator()) {
                emitTrace(List.of());
                translateControlFlow(node, site, liveAfter[index], conventions);
            } else {
                if (instr.has(Effect.SETS_FLAGS)) {
                    flags.findFlagUsers(node, index, liveAfter);
                }
                translateDataInstruction(instr, node.owner);
                emitTrace(instr.defs());
            }
        } catch (InvalidCodeException e) {
            throw new InvalidCodeException(String.valueOf(e.getMessage()), site);
        }
        out.finishInstruction(site);
    }

    /** Dispatches {@code instr} to its semantics class. Relies on opcodes being declared in contiguous groups. */
    private void translateDataInstruction(Instr instr, FunctionInfo functionInfo) {
        Opcode opcode = instr.opcode();
        if (instr.accessesMemory() || opcode == Opcode.LEA) {
            new MemorySemantics(out, functionInfo, instr).translate();
        } else if (opcode.compareTo(Opcode.MOV_V) >= 0) {
            new VectorSemantics(out, instr).translate();
        } else if (opcode.compareTo(Opcode.FMOV) >= 0) {
            new FloatSemantics(out, flags, instr).translate();
        } else if (opcode != Opcode.NOP) {
            new IntegerSemantics(out, flags, instr).translate();
        }
    }

    private void translateControlFlow(
            CfgNode node, InstrLocation site, long liveAfter, CallingConventionChecks conventions) {
        Instr instr = site.instr();
        int sp = out.getCell(PhysReg.SP);
        Optional<RuntimeFunction> runtimeFunction = graph.findRuntimeCallee(instr);
        if (instr.opcode() == Opcode.RET || instr.opcode() == Opcode.TAIL_CALL) {
            conventions.leave(site);
        }
        if (runtimeFunction.isPresent()) {
            conventions.callRuntime(runtimeFunction.get(), site, liveAfter);
            flags.clearDeferred();
            if (instr.isCall()) {
                return;
            }
        }
        switch (node.exit) {
            case CALL -> {
                conventions.emitBeforeCall(node);
                emitTerminator(MicroOpcode.CALL, sp);
            }
            case TAIL_CALL -> emitTerminator(MicroOpcode.TAIL_CALL, sp);
            case RETURN -> emitTerminator(MicroOpcode.RETURN, sp);
            case INDIRECT ->
                emitTerminator(
                        MicroOpcode.JUMP_TO_ADDRESS, out.getCell(instr.reg(0).reg()));
            case TRAP -> emitTerminator(MicroOpcode.TRAP, Uop.ZERO);
            case BRANCH -> {
                NzcvLowering.Test test = lowerBranchCondition(instr);
                out.emitEffect(test.branch(), test.left(), test.right(), out.constant(test.isInverted() ? 1 : 0));
            }
            default -> emitTerminator(MicroOpcode.JUMP, Uop.ZERO);
        }
    }

    private NzcvLowering.Test lowerBranchCondition(Instr branch) {
        if (branch.operand(0) instanceof Cond cond) {
            return flags.lowerCondition(cond);
        }
        int value = out.getCell(branch.reg(0).reg());
        if (branch.operand(1) instanceof Imm bit) {
            int tested = out.emitOpImm(MicroOpcode.AND64, value, 1L << bit.value());
            return new NzcvLowering.Test(MicroOpcode.IF_EQUAL64, tested, Uop.ZERO, branch.opcode() == Opcode.TBNZ);
        }
        MicroOpcode op = MicroOpcode.IF_EQUAL32.sized(branch.reg(0).view().bits());
        return new NzcvLowering.Test(op, value, Uop.ZERO, branch.opcode() == Opcode.CBNZ);
    }

    private void emitTerminator(MicroOpcode op, int input) {
        out.emitEffect(op, input, Uop.ZERO, Uop.ZERO);
    }

    /** Passes each cell of each register, and then the flags, to the tracer. */
    private void emitTrace(List<Reg> written) {
        if (!isTraced) {
            return;
        }
        for (int i = 0; i < written.size(); i++) {
            int[] cells = out.cells.of(written.get(i));
            for (int word = 0; word < cells.length; word++) {
                out.emitEffect(MicroOpcode.PASS, cells[word], out.constant(4L * i + word), Uop.ZERO);
            }
        }
        out.emitEffect(MicroOpcode.TRACE, out.cells.flags, Uop.ZERO, Uop.ZERO);
    }
}
