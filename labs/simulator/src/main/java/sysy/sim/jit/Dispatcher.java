package sysy.sim.jit;

import java.util.Arrays;
import java.util.function.IntPredicate;
import org.jspecify.annotations.Nullable;
import sysy.sim.interpreter.Interpreter;
import sysy.sim.interpreter.MachineState;
import sysy.sim.uop.TranslatedProgram;

/**
 * Tiered execution: interprets a program, and compiles hot regions once that is profitable. Compiling a region
 * costs about as much as interpreting some millions of instructions, so a short run compiles nothing, and a long
 * one amortizes each compilation over interpreted instructions.
 *
 * <p>A new region ends where an existing one starts, which keeps it small. A region with frequent side exits is
 * formed again without that limit.
 */
public final class Dispatcher {
    /**
     * The compilation thresholds.
     *
     * @param entries how often a block is interpreted before it may be the head of a region
     * @param firstCost the instructions to interpret before the first region
     * @param byteCost the instructions to interpret per bytecode byte of a region
     */
    public record Policy(int entries, long firstCost, long byteCost) {
        public static final Policy DEFAULT = new Policy(4_000, 8_000_000, 800);
    }

    private static final int MAX_BUDGET = 1 << 20;
    private static final int MAX_SLICE = 1 << 14;
    private static final int MAX_REGIONS = 2_000;

    /** The maximum number of instructions to interpret before the next attempt, after a region was too costly. */
    private static final int RETRY_INTERVAL = 200_000;

    /** A region is formed again when its exit count exceeds this multiple of {@link Policy#entries}. */
    private static final int RECOMPILE_EXIT_FACTOR = 2_000;

    /** A code cache entry: a compiled region and its execution counters. */
    private static final class Entry {
        final CompiledRegion compiled;
        final CompilationRegion region;
        final int length;
        int runCount;
        int guardFailureCount;
        long exitCount;
        int lastExit;

        Entry(CompiledRegion compiled, CompilationRegion region) {
            this.compiled = compiled;
            this.region = region;
            this.length = region.countInstructions();
        }

        /**
         * Returns the instruction count of the next run. The JVM optimizes a method well after many invocations,
         * and otherwise uses on-stack replacement per loop and recompiles later, so a new region gets many short
         * runs.
         */
        int computeNextSlice() {
            return runCount < MAX_SLICE ? runCount++ / 16 : MAX_SLICE;
        }
    }

    private final MachineState machine;
    private final TranslatedProgram code;
    private final Policy policy;
    private final Interpreter interpreter;
    private final int[] hotnessCountdown;
    private final JitCfg cfg;

    /** The code cache, indexed by each region's first micro-op. */
    private final @Nullable Entry[] entries;

    /** The number of fallbacks from compiled code to the interpreter, per micro-op. */
    private final int[] fallbackCounts;

    /** The instructions interpreted since the last region was compiled, and how many it takes before the next try. */
    private long credit;

    private long requiredCredit;
    private int regionCount;

    public Dispatcher(MachineState machine, Policy policy) {
        this.machine = machine;
        this.code = machine.code;
        this.policy = policy;
        this.hotnessCountdown = new int[code.segments().length];
        this.interpreter = new Interpreter(machine, hotnessCountdown);
        this.cfg = new JitCfg(machine);
        this.entries = new Entry[code.uops().length];
        this.fallbackCounts = new int[code.uops().length];
        this.requiredCredit = policy.firstCost();
        Arrays.fill(hotnessCountdown, policy.entries());
    }

    /** Returns when {@code main} does, and throws a {@link sysy.sim.interpreter.Trap} if the program is stopped. */
    public void run() {
        int pc = machine.startOf(code.main());
        try {
            while (pc != MachineState.DONE) {
                long before = machine.fuel();
                int next = interpreter.run(pc);
                credit += before - machine.fuel();
                pc = machine.startOf(next);
                if (pc != MachineState.DONE) {
                    boolean isCompiled = entries[pc] != null || compileIfProfitable(pc);
                    hotnessCountdown[next] = isCompiled ? 0 : policy.entries();
                    pc = runCompiled(pc);
                }
            }
            machine.checkExitCode();
        } catch (OutOfMemoryError e) {
            throw machine.createOutOfHeapTrap(pc);
        }
    }

    /** Runs compiled regions from {@code start}, and returns the micro-op at which the interpreter resumes. */
    private int runCompiled(int start) {
        int pc = start;
        for (Entry entry = entries[pc]; entry != null && machine.fuel() > entry.length; entry = entries[pc]) {
            int head = pc;
            if (entry.exitCount > (long) RECOMPILE_EXIT_FACTOR * policy.entries()) {
                recompileRegion(entry, head);
                continue;
            }
            long fuel = machine.fuel();
            int budget = (int) Math.min(MAX_BUDGET, fuel - entry.length);
            pc = entry.compiled.run(budget, Math.max(0, budget - entry.computeNextSlice()));
            if (pc == MachineState.DONE) {
                break;
            }
            if (pc != head) {
                entry.exitCount++;
                entry.lastExit = pc;
            }
            if (fuel - machine.fuel() >= MAX_SLICE) {
                growFlatRegion(true);
            }
            boolean isStuck = pc == head && fuel == machine.fuel();
            if (isStuck || entries[pc] == null) {
                recordFallback(entry, head, pc);
            }
            if (isStuck) {
                break;
            }
        }
        return pc;
    }

    /**
     * Records a fallback at {@code pc}. A region whose direct access fails repeatedly is invalidated, to be
     * recompiled with that access as a call; a frequent exit target may become a region head.
     */
    private void recordFallback(Entry entry, int head, int pc) {
        if (entry.region.isDirect(pc) && ++entry.guardFailureCount > policy.entries()) {
            machine.memory.markSlowPath(pc);
            entries[head] = null;
        } else if (pc != head && ++fallbackCounts[pc] > policy.entries()) {
            fallbackCounts[pc] = 0;
            compileIfProfitable(pc);
        }
    }

    private boolean compileIfProfitable(int pc) {
        boolean isDue = credit >= requiredCredit && regionCount < MAX_REGIONS;
        growFlatRegion(isDue);
        if (!isDue || !cfg.startsAt(pc)) {
            return false;
        }
        CompilationRegion region = formRegion(pc, start -> entries[start] != null);
        long cost = region.getWeight() * policy.byteCost();
        if (region.getBlocks().isEmpty() || credit < cost) {
            requiredCredit = Math.min(cost, credit + RETRY_INTERVAL);
            return false;
        }
        compile(region);
        credit = 0;
        requiredCredit = 0;
        return true;
    }

    /** Recompiles the region at {@code head} if the new region would add the target of its last exit. */
    private void recompileRegion(Entry entry, int head) {
        entry.exitCount = 0;
        CompilationRegion region = formRegion(head, start -> false);
        if (regionCount < MAX_REGIONS && region.contains(entry.lastExit) && !entry.region.contains(entry.lastExit)) {
            compile(region);
        }
    }

    private CompilationRegion formRegion(int head, IntPredicate isExcluded) {
        return new CompilationRegion(machine, cfg, cfg.getBlockAt(head), isExcluded);
    }

    private void compile(CompilationRegion region) {
        int pc = region.getHead().start();
        entries[pc] = new Entry(new RegionCompiler(machine, region).compile(), region);
        regionCount++;
    }

    /**
     * Grows the flat memory region if profitable, and then flushes the code cache, which refers to the old array.
     */
    private void growFlatRegion(boolean isForCompiler) {
        if (machine.memory.growFlatRegion(isForCompiler)) {
            Arrays.fill(entries, null);
        }
    }
}
