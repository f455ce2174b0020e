package sysy.check;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.StringJoiner;
import sysy.mir.Block;
import sysy.mir.Instr;
import sysy.mir.MirFunction;
import sysy.mir.text.MirPrinter;

/** Collects the violations in one function, with their line numbers in the printed MIR. */
final class ViolationCollector {
    private static final int MAX_VIOLATIONS = 5;
    private static final int LINES_BEFORE = 6;
    private static final int LINES_AFTER = 2;

    private final MirFunction function;
    private final List<Violation> violations = new ArrayList<>();

    ViolationCollector(MirFunction function) {
        this.function = function;
    }

    /**
     * Returns whether further violations are discarded. The limit bounds the cost, since finding a line number
     * takes time linear in the size of the function.
     */
    boolean isFull() {
        return violations.size() >= MAX_VIOLATIONS;
    }

    boolean isEmpty() {
        return violations.isEmpty();
    }

    List<Violation> getViolations() {
        return violations;
    }

    int findLine(Instr instr) {
        int line = 1 + function.slots().size();
        for (Block block : function.blocks()) {
            int index = block.instructions().indexOf(instr);
            if (index >= 0) {
                return line + 2 + index;
            }
            line += 1 + block.instructions().size();
        }
        return 0;
    }

    /** Adds a violation at {@code instr}, whose message is "line N " followed by {@code messageSuffix}. */
    void add(Instr instr, String messageSuffix) {
        if (!isFull()) {
            int line = findLine(instr);
            violations.add(
                    new Violation(function.name(), line, "line " + line + " " + messageSuffix, formatExcerpt(line)));
        }
    }

    void add(String message) {
        if (!isFull()) {
            violations.add(new Violation(function.name(), 0, message, ""));
        }
    }

    private String formatExcerpt(int line) {
        List<String> lines = MirPrinter.print(function).lines().toList();
        StringJoiner text = new StringJoiner("\n");
        for (int n = Math.max(1, line - LINES_BEFORE); n <= Math.min(lines.size(), line + LINES_AFTER); n++) {
            text.add(String.format(Locale.ROOT, "%s%5d | %s", n == line ? ">" : " ", n, lines.get(n - 1)));
        }
        return text.toString();
    }
}
