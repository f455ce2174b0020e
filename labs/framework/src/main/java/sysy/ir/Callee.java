package sysy.ir;

import java.util.List;

/** The target of a call: a function of the program or of the runtime library. */
public sealed interface Callee permits Function, Builtin {
    /** Returns the symbol name, which is valid in assembly without quoting. */
    String symbol();

    Type returnType();

    List<Type> parameterTypes();
}
