package sysy.ir;

/** An additional IR pass. Annotate its class with {@code @AutoService(IrPass.class)} and it joins the pipeline. */
public interface IrPass extends ProgramTransform {
    /** The value of {@link #after} for a pass that runs before all others. */
    String FRONT_END = "frontend";

    /** Returns the name that {@code --disable} and {@code --stop-after} take: unique, and in lower case with hyphens. */
    String name();

    /**
     * Returns the pass that this one follows, as {@code sysyc --list-passes} prints it: {@code hoist} is the first run of
     * that pass, and {@code hoist.2} the second. At a level that has no such run, this pass does not run either.
     */
    String after();

    /** Returns the lowest optimization level at which this pass runs. */
    default int level() {
        return 1;
    }

    /** Returns the standard name of the technique. */
    default String title() {
        return name();
    }
}
