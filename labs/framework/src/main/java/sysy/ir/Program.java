package sysy.ir;

import java.util.ArrayList;
import java.util.List;

/** A whole program (a module, in LLVM). Functions are in bottom-up order: callees precede their callers. */
public final class Program {
    private final List<Global> globals = new ArrayList<>();
    private final List<Function> functions = new ArrayList<>();

    /** Returns the mutable list of globals, not a copy. */
    public List<Global> globals() {
        return globals;
    }

    /** Returns the mutable list of functions, not a copy. */
    public List<Function> functions() {
        return functions;
    }
}
