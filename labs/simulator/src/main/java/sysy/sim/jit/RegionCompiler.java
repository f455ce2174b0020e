package sysy.sim.jit;

import static org.objectweb.asm.Opcodes.DUP2;
import static org.objectweb.asm.Opcodes.GOTO;
import static org.objectweb.asm.Opcodes.I2L;
import static org.objectweb.asm.Opcodes.IFEQ;
import static org.objectweb.asm.Opcodes.IFLT;
import static org.objectweb.asm.Opcodes.IFNE;
import static org.objectweb.asm.Opcodes.IF_ICMPEQ;
import static org.objectweb.asm.Opcodes.IF_ICMPLT;
import static org.objectweb.asm.Opcodes.ILOAD;
import static org.objectweb.asm.Opcodes.IRETURN;
import static org.objectweb.asm.Opcodes.ISTORE;
import static org.objectweb.asm.Opcodes.ISUB;
import static org.objectweb.asm.Opcodes.L2I;
import static org.objectweb.asm.Opcodes.LADD;
import static org.objectweb.asm.Opcodes.LALOAD;
import static org.objectweb.asm.Opcodes.LASTORE;
import static org.objectweb.asm.Opcodes.LCMP;
import static org.objectweb.asm.Opcodes.LCONST_0;
import static org.objectweb.asm.Opcodes.LCONST_1;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.objectweb.asm.Label;
import org.objectweb.asm.MethodVisitor;
import sysy.sim.interpreter.MachineState;
import sysy.sim.timing.CycleCounter;
import sysy.sim.uop.IntegerOps;
import sysy.sim.uop.MicroOpcode;
import sysy.sim.uop.TranslatedProgram;
import sysy.sim.uop.TranslationBlock;
import sysy.sim.uop.Uop;

/**
 * JIT compiler: translates a region to one JVM method, with its cells in JVM locals. This class emits the control
 * flow.
 */
final class RegionCompiler {
    private final MachineState machine;
    private final TranslatedProgram code;
    private final CompilationRegion region;
    private final RegionDataflow dataflow;
    private final RegionClass regionClass = new RegionClass();
    private final MethodVisitor method = regionClass.method;
    private final LocalVariableMap localMap;
    private final MicroOpEmitter operations;
    private final CalleeSavedCheckEmitter saves;
    private final Map<Integer, Label> labels = new HashMap<>();

    RegionCompiler(MachineState machine, CompilationRegion region) {
        this.machine = machine;
        this.code = machine.code;
        this.region = region;
        this.dataflow = new RegionDataflow(machine, region);
        this.localMap = new LocalVariableMap(machine, regionClass);
        this.operations = new MicroOpEmitter(machine, regionClass, localMap);
        this.saves = new CalleeSavedCheckEmitter(machine.saved, regionClass, localMap);
    }

    CompiledRegion compile() {
        emitPrologue();
        BitSet loopHeaders = new BitSet();
        BitSet earlier = new BitSet();
        for (JitBlock block : region.getBlocks()) {
            earlier.set(block.start());
            region.getSuccessors(block).stream()
                    .map(JitBlock::start)
                    .filter(earlier::get)
                    .forEach(loopHeaders::set);
        }
        for (JitBlock block : region.getBlocks()) {
            method.visitLabel(getLabel(block.start()));
            if (loopHeaders.get(block.start())) {
                emitLoopHeader(block);
            }
            emitBlock(block);
        }
        localMap.emitExits(dataflow.written);
        saves.emitEpilogue();
        regionClass.pushConstant(machine);
        method.visitVarInsn(ILOAD, LocalVariableMap.BUDGET);
        method.visitVarInsn(ILOAD, LocalVariableMap.REMAINING);
        method.visitInsn(ISUB);
        method.visitInsn(I2L);
        regionClass.emitCall(MachineState.class, "spend");
        method.visitInsn(IRETURN);
        return regionClass.load();
    }

    private void emitPrologue() {
        method.visitVarInsn(ILOAD, LocalVariableMap.BUDGET);
        method.visitVarInsn(ISTORE, LocalVariableMap.REMAINING);
        makeRoom();
        saves.emitPrologue();
        dataflow.referenced.stream().forEach(localMap::fetchCell);
        dataflow.guardedOnEntry.stream()
                .forEach(cell ->
                        operations.emitPoisonGuard(cell, region.getHead().start()));
    }

    /**
     * Zeroes the {@code dead} cells. Every exit writes back every cell, which would otherwise keep their values
     * live.
     */
    private void clearDeadCells(BitSet dead) {
        for (int cell : dead.stream().toArray()) {
            method.visitInsn(LCONST_0);
            localMap.store(cell);
        }
    }

    private void emitLoopHeader(JitBlock block) {
        clearDeadCells(dataflow.computeDeadIn(block));
        makeRoom();
        method.visitVarInsn(ILOAD, LocalVariableMap.REMAINING);
        if (block.start() == region.getHead().start()) {
            method.visitVarInsn(ILOAD, LocalVariableMap.RESERVE);
            method.visitJumpInsn(IF_ICMPLT, localMap.getExitLabel(block.start()));
        } else {
            method.visitJumpInsn(IFLT, localMap.getExitLabel(block.start()));
        }
    }

    private void emitBlock(JitBlock block) {
        BitSet known = dataflow.getDefinedIn(block);
        List<BitSet> lastReads = dataflow.computeLastUses(block);
        operations.startBlock();
        long pushes = Arrays.stream(code.uops(), block.start(), block.end())
                .filter(uop -> uop.op() == MicroOpcode.PUSH)
                .count();
        if (pushes > 0) {
            saves.emitCapacityCheck((int) pushes, block.start());
        }
        for (int pc = block.start(); pc < block.end(); pc++) {
            Uop uop = code.uops()[pc];
            for (int cell : RegionDataflow.getGuardedInputs(uop)) {
                if (!known.get(cell)) {
                    operations.emitPoisonGuard(cell, pc);
                    known.set(cell);
                }
            }
            if (uop.op().kind() == MicroOpcode.Kind.CONTROL) {
                emitTerminator(block, uop, pc);
            } else if (CalleeSavedCheckEmitter.handles(uop.op())) {
                saves.emitOp(uop, pc);
                operations.invalidateIndex(uop.d());
            } else {
                operations.emitOp(uop, pc, known);
            }
            dataflow.applyTransfer(pc, known);
            if (pc + 1 < block.segment().end()) {
                clearDeadCells(lastReads.get(pc - block.start()));
            }
        }
        if (!block.endsSegment()) {
            emitJump(block.end());
        }
    }

    private void emitTerminator(JitBlock block, Uop uop, int pc) {
        TranslationBlock segment = block.segment();
        switch (uop.op()) {
            case JUMP -> emitEdge(segment, false, segment.next());
            case CALL -> {
                regionClass.pushConstant(machine);
                localMap.load(uop.a());
                method.visitLdcInsn(segment.next());
                method.visitLdcInsn(pc);
                regionClass.emitCall(MachineState.class, "call");
                emitEdge(segment, false, segment.target());
            }
            case TAIL_CALL -> {
                operations.emitHelperCall(uop, pc);
                emitEdge(segment, false, segment.target());
            }
            case RETURN -> emitReturn(block, uop, pc);
            default -> {
                Label trueLabel = new Label();
                boolean isTakenIfTrue = uop.c() == Uop.ZERO;
                emitConditionalBranch(uop, trueLabel);
                emitEdge(segment, !isTakenIfTrue, isTakenIfTrue ? segment.next() : segment.target());
                method.visitLabel(trueLabel);
                emitEdge(segment, isTakenIfTrue, isTakenIfTrue ? segment.target() : segment.next());
            }
        }
    }

    /** The JVM's own branches are used, since it keeps a profile for each and lays the code out by that. */
    private void emitConditionalBranch(Uop branch, Label target) {
        switch (branch.op()) {
            case IF_EQUAL32, IF_LESS32 -> {
                localMap.loadWord(branch.a());
                localMap.loadWord(branch.b());
                method.visitJumpInsn(branch.op() == MicroOpcode.IF_EQUAL32 ? IF_ICMPEQ : IF_ICMPLT, target);
            }
            case IF_EQUAL64, IF_LESS64 -> {
                localMap.load(branch.a());
                localMap.load(branch.b());
                method.visitInsn(LCMP);
                method.visitJumpInsn(branch.op() == MicroOpcode.IF_EQUAL64 ? IFEQ : IFLT, target);
            }
            default -> {
                localMap.load(branch.a());
                localMap.load(branch.b());
                regionClass.emitCall(IntegerOps.class, branch.op().comparison().name());
                method.visitInsn(L2I);
                method.visitJumpInsn(IFNE, target);
            }
        }
    }

    private void emitReturn(JitBlock block, Uop uop, int pc) {
        regionClass.pushConstant(machine);
        localMap.load(uop.a());
        method.visitLdcInsn(pc);
        regionClass.emitCall(MachineState.class, "returnFrom");
        method.visitVarInsn(ISTORE, LocalVariableMap.SCRATCH);
        emitExitCount(block.segment(), false);
        List<JitBlock> returnSites = new ArrayList<>(region.getSuccessors(block));
        returnSites.sort(Comparator.comparingInt(JitBlock::start));
        Label defaultLabel = new Label();
        method.visitVarInsn(ILOAD, LocalVariableMap.SCRATCH);
        method.visitLookupSwitchInsn(
                defaultLabel,
                returnSites.stream()
                        .mapToInt(returnSite -> returnSite.segment().index())
                        .toArray(),
                returnSites.stream()
                        .map(returnSite -> getLabel(returnSite.start()))
                        .toArray(Label[]::new));
        method.visitLabel(defaultLabel);
        regionClass.pushConstant(machine);
        method.visitVarInsn(ILOAD, LocalVariableMap.SCRATCH);
        regionClass.emitCall(MachineState.class, "startOf");
        method.visitJumpInsn(GOTO, localMap.epilogue);
    }

    private void emitEdge(TranslationBlock from, boolean isTaken, int to) {
        emitExitCount(from, isTaken);
        emitJump(code.segments()[to].start());
    }

    private void emitJump(int pc) {
        method.visitJumpInsn(GOTO, region.contains(pc) ? getLabel(pc) : localMap.getExitLabel(pc));
    }

    private void emitExitCount(TranslationBlock segment, boolean isTaken) {
        int exit = segment.getExitIndex(isTaken);
        regionClass.pushConstant(machine.exits);
        method.visitLdcInsn(exit);
        method.visitInsn(DUP2);
        method.visitInsn(LALOAD);
        method.visitInsn(LCONST_1);
        method.visitInsn(LADD);
        method.visitInsn(LASTORE);
        for (int rest = segment.length(); rest > 0; rest -= Short.MAX_VALUE) {
            method.visitIincInsn(LocalVariableMap.REMAINING, -Math.min(rest, Short.MAX_VALUE));
        }
        if (machine.timer != null) {
            regionClass.pushConstant(machine.timer);
            method.visitLdcInsn(exit);
            regionClass.emitCall(CycleCounter.class, "leave");
        }
    }

    private void makeRoom() {
        if (machine.timer != null) {
            regionClass.pushConstant(machine.timer);
            regionClass.emitCall(CycleCounter.class, "makeRoom");
        }
    }

    private Label getLabel(int pc) {
        return labels.computeIfAbsent(pc, _ -> new Label());
    }
}
