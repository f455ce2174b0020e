package sysy.frontend;

import sysy.ir.Program;
import sysy.source.Source;

/** The entry point of the front end, which translates SysY source to IR. */
public final class Frontend {
    private Frontend() {}

    /**
     * Parses, type-checks and lowers {@code source}. The recursion depth is proportional to the program's nesting
     * depth, so a program near the limits needs a thread with a large stack.
     *
     * @throws InputException with the diagnostics, if there are any
     */
    public static Program compile(Source source) {
        DiagnosticCollector errors = new DiagnosticCollector(source);
        Program program = new ProgramLowering(errors).lower(SourceParser.parse(source, errors));
        errors.throwIfAny();
        return program;
    }
}
