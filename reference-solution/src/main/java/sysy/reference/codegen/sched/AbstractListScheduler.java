package sysy.reference.codegen.sched;

import com.google.auto.service.AutoService;
import java.util.List;
import sysy.mir.MirFunction;
import sysy.task.Context;
import sysy.task.Scheduler;

/**
 * The base class of the list schedulers that {@code --scheduler} selects. They differ only in the strategies that
 * they try.
 */
public abstract class AbstractListScheduler implements Scheduler {
    private final List<SchedulingStrategy> strategies;

    private AbstractListScheduler(SchedulingStrategy... strategies) {
        this.strategies = List.of(strategies);
    }

    @Override
    public String name() {
        return strategies.getFirst().toString();
    }

    @Override
    public void schedule(MirFunction function, Context context) {
        new FunctionScheduler(function, context, strategies).run();
    }

    /**
     * The default scheduler. No strategy is best for every region, so after register allocation it tries several
     * and keeps the fastest schedule.
     */
    @AutoService(Scheduler.class)
    public static final class Best extends AbstractListScheduler {
        public Best() {
            super(
                    SchedulingStrategy.CRITICAL_PATH,
                    SchedulingStrategy.RESOURCES,
                    SchedulingStrategy.URGENT,
                    SchedulingStrategy.FILL_STALLS);
        }

        @Override
        public String name() {
            return "best";
        }

        @Override
        public int priority() {
            return 1;
        }
    }

    /** Only {@link SchedulingStrategy#CRITICAL_PATH}. */
    @AutoService(Scheduler.class)
    public static final class CriticalPath extends AbstractListScheduler {
        public CriticalPath() {
            super(SchedulingStrategy.CRITICAL_PATH);
        }
    }

    /** Only {@link SchedulingStrategy#RESOURCES}. */
    @AutoService(Scheduler.class)
    public static final class Resources extends AbstractListScheduler {
        public Resources() {
            super(SchedulingStrategy.RESOURCES);
        }
    }

    /** Only {@link SchedulingStrategy#URGENT}. */
    @AutoService(Scheduler.class)
    public static final class Urgent extends AbstractListScheduler {
        public Urgent() {
            super(SchedulingStrategy.URGENT);
        }
    }

    /** Only {@link SchedulingStrategy#FILL_STALLS}. */
    @AutoService(Scheduler.class)
    public static final class FillStalls extends AbstractListScheduler {
        public FillStalls() {
            super(SchedulingStrategy.FILL_STALLS);
        }
    }

    /** Only {@link SchedulingStrategy#PRESSURE}. */
    @AutoService(Scheduler.class)
    public static final class LowPressure extends AbstractListScheduler {
        public LowPressure() {
            super(SchedulingStrategy.PRESSURE);
        }
    }
}
