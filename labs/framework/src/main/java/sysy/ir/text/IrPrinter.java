package sysy.ir.text;

import java.util.Set;
import java.util.StringJoiner;
import java.util.TreeSet;
import sysy.ir.Function;
import sysy.ir.Global;
import sysy.ir.Program;
import sysy.ir.Type;

/** Prints a program as LLVM IR. A comment at the end of an instruction gives its source line. */
public final class IrPrinter {
    private final StringBuilder out = new StringBuilder();
    private final Set<String> declarations = new TreeSet<>();

    private IrPrinter() {}

    public static String print(Program program) {
        IrPrinter printer = new IrPrinter();
        StringBuilder out = printer.out;
        out.append("target triple = \"aarch64-unknown-linux-gnu\"\n");
        out.append(program.globals().isEmpty() ? "" : "\n");
        for (Global global : program.globals()) {
            printer.printGlobal(global);
        }
        for (Function function : program.functions()) {
            new FunctionPrinter(function, out.append('\n'), printer.declarations).print();
        }
        out.append(printer.declarations.isEmpty() ? "" : "\n");
        for (String declaration : printer.declarations) {
            out.append(declaration).append('\n');
        }
        return out.toString();
    }

    private void printGlobal(Global global) {
        out.append(global).append(global.isReadOnly() ? " = internal constant " : " = internal global ");
        String text = global.text();
        if (text != null) {
            out.append('[').append(text.length() + 1).append(" x i8] ").append(IrSyntax.formatString(text));
        } else if (global.initialValues().isEmpty()) {
            out.append(formatArrayType(global, global.length())).append(" zeroinitializer");
        } else {
            printSparseInitializer(global);
        }
        out.append(", align ").append(global.length() >= Type.LANES ? 16 : 4).append('\n');
    }

    /**
     * Prints the initializer as a packed struct of arrays, so that a run of zeros is one {@code
     * zeroinitializer}.
     */
    private void printSparseInitializer(Global global) {
        StringJoiner types = new StringJoiner(", ", "<{ ", " }>");
        StringJoiner values = new StringJoiner(", ", "<{ ", " }>");
        long index = 0;
        while (index < global.length()) {
            long start = index;
            Long nextNonzeroIndex = global.initialValues().ceilingKey(index);
            String run;
            if (nextNonzeroIndex == null || nextNonzeroIndex > index) {
                index = nextNonzeroIndex == null ? global.length() : nextNonzeroIndex;
                run = "zeroinitializer";
            } else {
                StringJoiner elements = new StringJoiner(", ", "[", "]");
                while (global.initialValues().containsKey(index)) {
                    elements.add(global.element() + " " + IrSyntax.formatConstant(global.initialValue(index++)));
                }
                run = elements.toString();
            }
            types.add(formatArrayType(global, index - start));
            values.add(formatArrayType(global, index - start) + " " + run);
        }
        out.append(types).append(' ').append(values);
    }

    private static String formatArrayType(Global global, long length) {
        return "[" + length + " x " + global.element() + "]";
    }
}
