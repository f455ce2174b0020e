package sysy.sim.interpreter;

import sysy.sim.interpreter.Trap.Reason;
import sysy.sim.timing.CycleCounter;
import sysy.sim.uop.MicroOpcode;
import sysy.sim.uop.Poison;
import sysy.sim.uop.TranslatedProgram;
import sysy.sim.uop.TranslationBlock;
import sysy.sim.uop.Uop;

/** The micro-op interpreter. It handles every case, so compiled code can fall back to it for uncommon ones. */
public final class Interpreter {
    private final MachineState machine;
    private final TranslatedProgram code;
    private final GuestMemory memory;
    private final int[] hotnessCountdown;
    private final FastPathInterpreter fastPath;

    /** Creates an interpreter that decrements {@code hotnessCountdown}, the remaining entry count of each segment. */
    public Interpreter(MachineState machine, int[] hotnessCountdown) {
        this.machine = machine;
        this.code = machine.code;
        this.memory = machine.memory;
        this.hotnessCountdown = hotnessCountdown;
        this.fastPath = new FastPathInterpreter(machine, hotnessCountdown);
    }

    /**
     * Runs from micro-op {@code start} to the end of its segment, then until a segment's countdown expires.
     *
     * @return the index of the next segment, or {@link MachineState#DONE}
     */
    public int run(int start) {
        int next = runFrom(start);
        while (next != MachineState.DONE && --hotnessCountdown[next] >= 0) {
            next = runFrom(code.segments()[next].start());
        }
        return next;
    }

    /**
     * Runs through the first control transfer that the fast path does not execute, and returns the next segment.
     */
    private int runFrom(int start) {
        if (machine.fuel() < getSegmentAt(start).length()) {
            throw new Trap(Reason.OUT_OF_FUEL, 0, start);
        }
        long[] cells = machine.cells;
        for (int pc = fastPath.run(start); ; pc = fastPath.run(pc + 1)) {
            Uop uop = code.uops()[pc];
            if (uop.op().kind() == MicroOpcode.Kind.CONTROL) {
                return executeTerminator(uop.op(), cells[uop.a()], cells[uop.b()], cells[uop.c()], pc);
            }
            cells[uop.d()] = execute(uop.op(), cells[uop.a()], cells[uop.b()], cells[uop.c()], pc);
        }
    }

    private long execute(MicroOpcode op, long a, long b, long c, int pc) {
        CycleCounter timer = machine.timer;
        if (timer != null && op.accessesMemory()) {
            timer.access(a + b, pc);
            timer.makeRoom();
        }
        return switch (op) {
            case LOAD8 -> memory.load8(a, b, pc);
            case LOAD16 -> memory.load16(a, b, pc);
            case LOAD32 -> memory.load32(a, b, pc);
            case LOAD64 -> memory.load64(a, b, pc);
            case STORE8 -> memory.store8(a, b, c, pc);
            case STORE16 -> memory.store16(a, b, c, pc);
            case STORE32 -> memory.store32(a, b, c, pc);
            case STORE64 -> memory.store64(a, b, c, pc);
            case SET_SP -> memory.setSp(a, b, pc);
            case CHECK_ALIGNED -> machine.checkAligned(a, pc);
            case CHECK_KEPT -> machine.checkKept(a, b, c, pc);
            case PUSH -> machine.saved.push(a, pc);
            case POP -> machine.saved.pop();
            case PASS -> machine.pass(a, b);
            case LIBRARY -> machine.library(a, pc);
            case TRACE -> machine.trace(a, pc);
            default -> op.apply(a, b, c);
        };
    }

    private int executeTerminator(MicroOpcode op, long a, long b, long c, int pc) {
        TranslationBlock segment = getSegmentAt(pc);
        long condition = op.branches() ? op.comparison().apply(a, b, 0) : c;
        if (Poison.is(condition)) {
            throw new Trap(Reason.UNDEFINED_BRANCH, condition, pc);
        }
        boolean isTaken = condition != c;
        int next = isTaken
                ? segment.target()
                : op.branches() || op == MicroOpcode.JUMP
                        ? segment.next()
                        : executeNonlocalTransfer(segment, op, a, pc);
        machine.leave(segment, isTaken);
        if (machine.timer != null) {
            machine.timer.makeRoom();
        }
        return next;
    }

    private TranslationBlock getSegmentAt(int pc) {
        return code.segments()[code.segmentOf()[pc]];
    }

    private int executeNonlocalTransfer(TranslationBlock segment, MicroOpcode op, long input, int pc) {
        switch (op) {
            case CALL -> machine.call(input, segment.next(), pc);
            case TAIL_CALL -> machine.tailCall(input, pc);
            case RETURN -> {
                return machine.returnFrom(input, pc);
            }
            case JUMP_TO_ADDRESS -> {
                return resolveJumpTarget(segment, input, pc);
            }
            default -> throw new Trap(Reason.NO_WAY_ON, 0, pc);
        }
        return segment.target();
    }

    private int resolveJumpTarget(TranslationBlock from, long address, int pc) {
        Integer target = code.labels().get(address);
        if (target == null
                || !code.segments()[target]
                        .first()
                        .function()
                        .equals(from.first().function())) {
            throw new Trap(Poison.is(address) ? Reason.UNDEFINED_BRANCH : Reason.BAD_JUMP, address, pc);
        }
        return target;
    }
}
