package sysy.sim.interpreter;

import static sysy.sim.interpreter.GuestMemory.FAST_PATH_MISS;

import org.jspecify.annotations.Nullable;
import sysy.sim.timing.CycleCounter;
import sysy.sim.uop.FloatOps;
import sysy.sim.uop.IntegerOps;
import sysy.sim.uop.MicroOpcode;
import sysy.sim.uop.MoveOps;
import sysy.sim.uop.Poison;
import sysy.sim.uop.TranslationBlock;
import sysy.sim.uop.Uop;

/**
 * The interpreter's fast path: executes the common cases of the common micro-ops and stops before any other. The
 * loop thus has no call that the JVM would not inline, which keeps its variables in registers.
 */
final class FastPathInterpreter {
    private final MachineState machine;
    private final GuestMemory memory;
    private final @Nullable CycleCounter timer;
    private final TranslationBlock[] segments;
    private final int[] segmentOf;
    private final int[] hotnessCountdown;

    FastPathInterpreter(MachineState machine, int[] hotnessCountdown) {
        this.machine = machine;
        this.memory = machine.memory;
        this.timer = machine.timer;
        this.segments = machine.code.segments();
        this.segmentOf = machine.code.segmentOf();
        this.hotnessCountdown = hotnessCountdown;
    }

    /** Executes from {@code start}, and returns the index of the first micro-op that needs the slow path. */
    int run(int start) {
        Uop[] uops = machine.code.uops();
        long[] cells = machine.cells;
        int pc = start;
        while (true) {
            Uop uop = uops[pc];
            long a = cells[uop.a()];
            long b = cells[uop.b()];
            if ((Poison.mayBe(a) || Poison.mayBe(b)) && uop.op().needsValues()) {
                return pc;
            }
            long result;
            switch (uop.op()) {
                case ADD32 -> result = IntegerOps.add32(a, b);
                case ADD64 -> result = IntegerOps.add64(a, b);
                case SUB32 -> result = IntegerOps.sub32(a, b);
                case SUB64 -> result = IntegerOps.sub64(a, b);
                case MUL32 -> result = IntegerOps.mul32(a, b);
                case MUL64 -> result = IntegerOps.mul64(a, b);
                case SDIV32 -> result = IntegerOps.sdiv32(a, b);
                case AND32 -> result = IntegerOps.and32(a, b);
                case AND64 -> result = IntegerOps.and64(a, b);
                case XOR32 -> result = IntegerOps.xor32(a, b);
                case SHL32 -> result = IntegerOps.shl32(a, b);
                case SHL64 -> result = IntegerOps.shl64(a, b);
                case LSR32 -> result = IntegerOps.lsr32(a, b);
                case LSR64 -> result = IntegerOps.lsr64(a, b);
                case ASR32 -> result = IntegerOps.asr32(a, b);
                case ASR64 -> result = IntegerOps.asr64(a, b);
                case EQUAL32 -> result = IntegerOps.equal32(a, b);
                case LESS32 -> result = IntegerOps.less32(a, b);
                case EXTEND -> result = IntegerOps.extend(a, b);
                case HOLDS -> result = IntegerOps.holds(a, b);
                case FADD32 -> result = FloatOps.fadd32(a, b);
                case FSUB32 -> result = FloatOps.fsub32(a, b);
                case FMUL32 -> result = FloatOps.fmul32(a, b);
                case COPY32 -> result = MoveOps.copy32(a);
                case COPY64 -> result = a;
                case SELECT -> result = MoveOps.select(a, b, cells[uop.c()]);
                case POP -> result = machine.saved.peek(0) == FAST_PATH_MISS ? FAST_PATH_MISS : machine.saved.pop();
                case PUSH -> result = machine.saved.tryPush(a) ? 0 : FAST_PATH_MISS;
                case CHECK_KEPT -> result = a == b ? 0 : FAST_PATH_MISS;
                case LOAD32 -> result = memory.tryLoad32(recordAccess(a + b, pc));
                case LOAD64 -> result = memory.tryLoad64(recordAccess(a + b, pc), pc);
                case STORE32 ->
                    result = memory.tryStore32(recordAccess(a + b, pc), cells[uop.c()]) ? 0 : FAST_PATH_MISS;
                case STORE64 ->
                    result = memory.tryStore64(recordAccess(a + b, pc), cells[uop.c()], pc) ? 0 : FAST_PATH_MISS;
                case JUMP, IF_EQUAL32, IF_EQUAL64, IF_LESS32 -> {
                    int next = compare(uop.op(), a, b) != cells[uop.c()] ? tryLeave(pc, true) : tryLeave(pc, false);
                    if (next < 0) {
                        return pc;
                    }
                    pc = next;
                    continue;
                }
                default -> result = FAST_PATH_MISS;
            }
            // A result that happens to equal the miss sentinel is recomputed on the slow path.
            if (result == FAST_PATH_MISS) {
                return pc;
            }
            cells[uop.d()] = result;
            pc++;
        }
    }

    /** A jump is a branch that is never taken. */
    private static long compare(MicroOpcode op, long a, long b) {
        if (op == MicroOpcode.IF_LESS32) {
            return IntegerOps.less32(a, b);
        }
        if (op == MicroOpcode.IF_EQUAL32) {
            return IntegerOps.equal32(a, b);
        }
        return op == MicroOpcode.IF_EQUAL64 ? IntegerOps.equal64(a, b) : 0;
    }

    private long recordAccess(long address, int pc) {
        if (timer != null) {
            timer.access(address, pc);
        }
        return address;
    }

    /**
     * Exits the segment at {@code pc} and returns the successor's first micro-op, or returns -1 without any effect.
     */
    private int tryLeave(int pc, boolean isTaken) {
        TranslationBlock from = segments[segmentOf[pc]];
        TranslationBlock to = segments[isTaken ? from.target() : from.next()];
        if (hotnessCountdown[to.index()] <= 0
                || machine.fuel() < from.length() + to.length()
                || (timer != null && timer.isFull())) {
            return -1;
        }
        hotnessCountdown[to.index()]--;
        machine.leave(from, isTaken);
        return to.start();
    }
}
