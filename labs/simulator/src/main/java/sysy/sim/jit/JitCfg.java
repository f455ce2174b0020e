package sysy.sim.jit;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import sysy.sim.interpreter.MachineState;
import sysy.sim.uop.MicroOpcode;
import sysy.sim.uop.TranslatedProgram;
import sysy.sim.uop.TranslationBlock;
import sysy.sim.uop.Uop;

/** The control-flow graph of {@link JitBlock}s, built lazily. */
final class JitCfg {
    private static final int MAX_WEIGHT = 1_200;
    private static final int UNCOMPILABLE_WEIGHT = 100_000;

    private final TranslatedProgram code;
    private final MachineState machine;
    private final Map<Integer, JitBlock> byStart = new HashMap<>();

    /** The return sites of the calls to each function, by function name. */
    private final Map<String, List<TranslationBlock>> returnSites = new HashMap<>();

    JitCfg(MachineState machine) {
        this.code = machine.code;
        this.machine = machine;
        for (TranslationBlock segment : code.segments()) {
            if (code.getTerminator(segment).op() == MicroOpcode.CALL) {
                String callee =
                        code.segments()[segment.target()].first().function().name();
                returnSites.computeIfAbsent(callee, _ -> new ArrayList<>()).add(code.segments()[segment.next()]);
            }
        }
    }

    boolean startsAt(int pc) {
        TranslationBlock segment = code.segments()[code.segmentOf()[pc]];
        if (!byStart.containsKey(segment.start())) {
            splitSegment(segment);
        }
        return byStart.containsKey(pc);
    }

    JitBlock getBlockAt(int pc) {
        return Objects.requireNonNull(startsAt(pc) ? byStart.get(pc) : null);
    }

    /** Returns the successors of {@code block}. Those of a return are all return sites of its function. */
    List<JitBlock> getSuccessors(JitBlock block) {
        if (!block.endsSegment()) {
            return List.of(getBlockAt(block.end()));
        }
        TranslationBlock segment = block.segment();
        TranslationBlock[] all = code.segments();
        List<TranslationBlock> next = switch (code.getTerminator(segment).op()) {
            case CALL, TAIL_CALL -> List.of(all[segment.target()]);
            case JUMP -> List.of(all[segment.next()]);
            case RETURN -> returnSites.getOrDefault(segment.first().function().name(), List.of());
            case JUMP_TO_ADDRESS, TRAP -> List.of();
            default -> List.of(all[segment.target()], all[segment.next()]);
        };
        return next.stream().map(successor -> getBlockAt(successor.start())).toList();
    }

    /** Estimates the bytecode size of {@code block} in bytes, including the methods that it calls. */
    int estimateWeight(JitBlock block) {
        int weight = 0;
        for (int pc = block.start(); pc < block.end(); pc++) {
            weight += estimateWeight(pc);
        }
        return weight;
    }

    /** Splits {@code segment} into blocks, only at points where no temporary is live. */
    private void splitSegment(TranslationBlock segment) {
        BitSet live = new BitSet();
        int end = segment.end();
        int weight = 0;
        for (int pc = end - 1; pc >= segment.start(); pc--) {
            Uop uop = code.uops()[pc];
            live.clear(uop.d());
            for (int cell : uop.inputs()) {
                live.set(cell, code.temporaries().get(cell));
            }
            weight += estimateWeight(pc);
            if (pc == segment.start() || (weight > MAX_WEIGHT && live.isEmpty())) {
                byStart.put(pc, new JitBlock(segment, pc, end));
                end = pc;
                weight = 0;
            }
        }
    }

    private int estimateWeight(int pc) {
        Uop uop = code.uops()[pc];
        MicroOpcode op = uop.op();
        boolean isDirect = MemoryAccessEmitter.handles(machine, pc);
        int own = switch (op) {
            case JUMP_TO_ADDRESS, TRAP, TRACE -> UNCOMPILABLE_WEIGHT;
            case COPY64 -> 6;
            case SET_SP -> isDirect ? 70 + 3 * (int) Math.max(0, machine.cells[uop.b()]) : 200;
            case CALL, RETURN -> 140;
            case PUSH, POP, CHECK_KEPT -> 15;
            case JUMP -> 25;
            default ->
                switch (op.kind()) {
                    case INTEGER -> 24;
                    case MOVE -> 35;
                    case FLOAT -> 72;
                    case LOAD, STORE -> isDirect ? estimateAccessWeight(uop) : 150;
                    default -> 60;
                };
        };
        boolean isTimed = machine.timer != null && (op.accessesMemory() || op.kind() == MicroOpcode.Kind.CONTROL);
        return own + (isTimed ? 50 : 0);
    }

    private int estimateAccessWeight(Uop uop) {
        int address =
                MemoryAccessEmitter.isInFrame(machine, uop) ? 8 : uop.op().kind() == MicroOpcode.Kind.LOAD ? 30 : 65;
        return address + (uop.op() == MicroOpcode.LOAD32 || uop.op() == MicroOpcode.STORE32 ? 36 : 56);
    }
}
