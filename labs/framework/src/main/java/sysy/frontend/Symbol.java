package sysy.frontend;

import java.util.List;
import sysy.ir.Callee;
import sysy.ir.Constant;
import sysy.ir.Global;
import sysy.ir.Type;
import sysy.ir.Value;

/** A symbol table entry: the entity that a name denotes. */
sealed interface Symbol {
    /** A variable in memory. A {@code const} array is a read-only global, wherever it is declared. */
    record Variable(Value address, SysYType type) implements Symbol {
        boolean isConstant() {
            return address instanceof Global global && global.isReadOnly();
        }
    }

    /** A {@code const} scalar, which needs no memory. */
    record ScalarConstant(Constant value) implements Symbol {}

    /** A local scalar within its own initializer, where it has no value yet. */
    record Uninitialized(Type type) implements Symbol {}

    /** A function of the program or of the runtime library. */
    record FunctionSymbol(Callee callee, List<SysYType> parameters) implements Symbol {}

    /** A name for which an error has been reported. Its uses cause no further errors. */
    record Erroneous() implements Symbol {}
}
