package sysy.sim.interpreter;

import java.io.InputStream;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import sysy.aarch64.Abi;
import sysy.sim.interpreter.Trap.Reason;
import sysy.sim.timing.CycleCounter;
import sysy.sim.uop.InstrLocation;
import sysy.sim.uop.Poison;
import sysy.sim.uop.ProgramImage;
import sysy.sim.uop.TranslatedProgram;
import sysy.sim.uop.TranslationBlock;

/**
 * The state of one run, and the micro-operations that change it other than those of {@link GuestMemory}. Each takes the inputs
 * that it needs and, if it can trap, the operation's own index. One with no result gives 0.
 */
public final class MachineState {
    /** In place of a segment or an operation's index: {@code main} has returned. */
    public static final int DONE = -1;

    private static final long MAX_CALL_DEPTH = ProgramImage.STACK_BYTES / Abi.STACK_ALIGNMENT;

    /** What one run may use. */
    public record Limits(long fuel, long memoryBytes, long outputBytes) {}

    /** Receives each executed instruction of a traced program. */
    public interface Listener {
        /** There are four words for each register that the instruction wrote. */
        void executed(InstrLocation site, long[] words, long flags);
    }

    public final TranslatedProgram code;
    public final long[] cells;

    /** How often each exit of each segment has been taken. */
    public final long[] exits;

    public final GuestMemory memory;
    public final @Nullable CycleCounter timer;
    public final RuntimeLibrary library;

    /** The shadow stack of saved register values. */
    public final LongStack saved;

    private final @Nullable Listener listener;
    private final long[] arguments = new long[32];

    /** For each call in progress, the low half of sp and then the segment to come back to. */
    private final LongStack calls;

    private long fuel;
    private int lastReturn;

    public MachineState(
            TranslatedProgram code,
            Limits limits,
            InputStream input,
            OutputStream output,
            @Nullable CycleCounter timer,
            @Nullable Listener listener) {
        this.code = code;
        this.cells = code.cells().clone();
        this.exits = new long[2 * code.segments().length];
        MemoryBudget budget = new MemoryBudget(limits.memoryBytes());
        this.memory = new GuestMemory(code, budget);
        this.timer = timer;
        this.library =
                new RuntimeLibrary(memory, timer, input, new StdoutBuffer(output, limits.outputBytes()), arguments);
        this.listener = listener;
        this.calls = new LongStack(budget);
        this.saved = new LongStack(budget);
        this.fuel = limits.fuel();
        call(ProgramImage.STACK_TOP, DONE, 0);
    }

    /** Returns the remaining instruction budget. A segment is charged on exit. */
    public long fuel() {
        return fuel;
    }

    public void spend(long instructions) {
        fuel -= instructions;
    }

    void leave(TranslationBlock segment, boolean isTaken) {
        exits[segment.getExitIndex(isTaken)]++;
        spend(segment.length());
        if (timer != null) {
            timer.leave(segment.getExitIndex(isTaken));
        }
    }

    public long checkAligned(long sp, int pc) {
        if (sp % Abi.STACK_ALIGNMENT != 0) {
            throw new Trap(Reason.MISALIGNED_SP, sp, pc);
        }
        return 0;
    }

    long checkKept(long value, long token, long register, int pc) {
        if (value != token) {
            throw createCalleeSavedTrap(register, pc);
        }
        return 0;
    }

    private Trap createCalleeSavedTrap(long register, int pc) {
        // A wrong sp makes every restore wrong, so it is the better thing to report.
        tailCall(memory.sp, pc);
        return new Trap(Reason.NOT_KEPT, register, pc);
    }

    public long pass(long value, long position) {
        arguments[(int) position] = value;
        return 0;
    }

    public long library(long routine, int pc) {
        long before = library.instructions();
        long result = library.call((int) routine, pc);
        fuel -= library.instructions() - before;
        if (fuel < 0) {
            throw new Trap(Reason.OUT_OF_FUEL, 0, pc);
        }
        return result;
    }

    public long trace(long flags, int pc) {
        if (listener != null) {
            listener.executed(code.sites()[pc], arguments, flags);
        }
        return 0;
    }

    public void call(long sp, int returnSegment, int pc) {
        if (calls.size() > MAX_CALL_DEPTH) {
            throw new Trap(Reason.STACK_OVERFLOW, ProgramImage.STACK_TOP - sp, pc);
        }
        calls.push(sp << 32 | Integer.toUnsignedLong(returnSegment), pc);
    }

    public void tailCall(long sp, int pc) {
        int moved = (int) sp - (int) (calls.peek(0) >> 32);
        if (moved != 0) {
            throw new Trap(Reason.SP_NOT_RESTORED, moved, pc);
        }
    }

    /** The segment to go on with, or {@link #DONE}. */
    public int returnFrom(long sp, int pc) {
        tailCall(sp, pc);
        lastReturn = pc;
        return (int) calls.pop();
    }

    /** The index of a segment's first micro-operation, or {@link #DONE} for itself. */
    public int startOf(int segment) {
        return segment == DONE ? DONE : code.segments()[segment].start();
    }

    /** Once {@code main} has returned, its result must be defined. */
    public void checkExitCode() {
        if (Poison.is(cells[code.resultCell()])) {
            throw new Trap(Reason.UNDEFINED_EXIT_CODE, cells[code.resultCell()], lastReturn);
        }
    }

    /** The trap for a JVM that has run out of heap before the run reached its own limit. */
    public Trap createOutOfHeapTrap(int pc) {
        return new Trap(Reason.MEMORY_LIMIT, Runtime.getRuntime().maxMemory(), pc);
    }

    public long sp() {
        return memory.sp;
    }

    public int callDepth() {
        return Math.max(0, calls.size() - 1);
    }

    /** The innermost calls in progress. */
    public List<InstrLocation> getCallSites(int maxCount) {
        List<InstrLocation> sites = new ArrayList<>();
        for (int depth = 0; depth < Math.min(maxCount, callDepth()); depth++) {
            TranslationBlock call = code.segments()[(int) calls.peek(depth) - 1];
            sites.add(code.sites()[call.end() - 1]);
        }
        return sites;
    }

    /** The last load that found stack memory which nothing had written. */
    public @Nullable InstrLocation lastFreshLoad() {
        return memory.lastFreshLoad < 0 ? null : code.sites()[memory.lastFreshLoad];
    }

    /** Frees the memory of a run that is over. Generated classes hold on to the machine until they are unloaded. */
    public void discard() {
        memory.discard();
        calls.discard();
        saved.discard();
    }
}
