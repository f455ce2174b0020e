package sysy.task;

import sysy.mir.MirFunction;

/** A user-defined MIR pass. Annotate it with {@code @AutoService(MirPass.class)} to add it to the pipeline. */
public interface MirPass {
    /** Returns the unique pass name, in lower case with hyphens. */
    String name();

    /**
     * Returns the name of the pass that this one runs after: any from {@code select} to {@code layout}, or another
     * user-defined pass.
     */
    String after();

    /** Returns the lowest optimization level at which the pass runs. */
    default int level() {
        return 1;
    }

    /** Returns the standard name of the technique. */
    default String title() {
        return name();
    }

    void run(MirFunction function, Context context);
}
