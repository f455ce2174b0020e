package sysy.ir;

/** An {@link IrPass} that rewrites one function at a time. */
public interface FunctionPass extends IrPass, FunctionTransform {}
