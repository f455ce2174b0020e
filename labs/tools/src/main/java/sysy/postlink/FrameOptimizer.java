package sysy.postlink;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Frame optimization: tail-call formation and removal of redundant callee-saved register saves, where the
 * assembly text alone proves them safe.
 */
final class FrameOptimizer {
    private static final String FRAME_RECORD_PUSH = "(stpx29,x30|strx30),\\[sp,-16]!";
    private static final String FRAME_RECORD_POP = "(ldpx29,x30|ldrx30),\\[sp],16";
    private static final String FRAME_POINTER_SETUP = "movx29,sp";
    private static final String CALLEE_SAVED = "(x(19|2[0-8])|d([89]|1[0-5]))";
    private static final String SAVE_OR_RESTORE =
            "(st|ld)[rp]" + CALLEE_SAVED + "(," + CALLEE_SAVED + ")?,\\[sp(,\\d+)?]";

    private FrameOptimizer() {}

    static List<AssemblyStatement> optimizeFrame(List<AssemblyStatement> code) {
        List<AssemblyStatement> result = removeRedundantSaves(code);
        if (result.stream().allMatch(statement -> isFrameRecord(statement) || !referencesFrameRegister(statement))) {
            result = formTailCalls(result);
            if (result.stream()
                    .noneMatch(statement ->
                            statement.word().equals("bl") || statement.word().equals("blr"))) {
                result = result.stream()
                        .filter(statement -> !isFrameRecord(statement))
                        .toList();
            }
        }
        return result;
    }

    /** Removes the saves and restores of registers that are only stored to one stack slot and reloaded from it. */
    private static List<AssemblyStatement> removeRedundantSaves(List<AssemblyStatement> code) {
        Map<String, Set<String>> uses = new HashMap<>();
        Set<String> restored = new HashSet<>();
        for (AssemblyStatement statement : code) {
            String use = normalizeText(statement).matches(SAVE_OR_RESTORE)
                    ? normalizeText(statement).substring(2)
                    : "other";
            getRegisters(statement)
                    .forEach(reg ->
                            uses.computeIfAbsent(reg, _ -> new HashSet<>()).add(use));
            if (statement.word().startsWith("ld")) {
                restored.add(use);
            }
        }
        return code.stream()
                .filter(statement -> !normalizeText(statement).matches(SAVE_OR_RESTORE)
                        || !restored.contains(normalizeText(statement).substring(2))
                        || getRegisters(statement).stream()
                                .anyMatch(
                                        reg -> uses.getOrDefault(reg, Set.of()).size() > 1))
                .toList();
    }

    /**
     * Converts each call followed by the epilogue to a tail call. Requires that the frame holds only the frame
     * record, so that the callee receives no stack argument and no pointer into the frame.
     */
    private static List<AssemblyStatement> formTailCalls(List<AssemblyStatement> code) {
        List<AssemblyStatement> result = new ArrayList<>();
        for (int i = 0; i < code.size(); i++) {
            AssemblyStatement statement = code.get(i);
            List<AssemblyStatement> next = statement.word().equals("bl")
                    ? code.subList(i + 1, code.size()).stream()
                            .filter(AssemblyStatement::isInstruction)
                            .limit(2)
                            .toList()
                    : List.of();
            if (next.size() == 2
                    && normalizeText(next.get(0)).matches(FRAME_RECORD_POP)
                    && next.get(1).toText().equals("ret")) {
                result.add(next.get(0));
                result.add(new AssemblyStatement(
                        AssemblyStatement.Kind.JUMP, "b", statement.operands(), statement.line()));
            } else {
                result.add(statement);
            }
        }
        return result;
    }

    private static boolean isFrameRecord(AssemblyStatement statement) {
        return normalizeText(statement).matches(FRAME_RECORD_PUSH + "|" + FRAME_RECORD_POP + "|" + FRAME_POINTER_SETUP);
    }

    private static boolean referencesFrameRegister(AssemblyStatement statement) {
        return statement.getOperandNames().stream().anyMatch(name -> name.matches("(?i)w?sp|fp|lr|[wx](29|30)"));
    }

    /**
     * Returns the registers of {@code statement} by canonical name ({@code xN} or {@code vN}). A register list such
     * as {@code {v7.4s - v9.4s}} conservatively counts as every vector register.
     */
    private static List<String> getRegisters(AssemblyStatement statement) {
        if (statement.operands().contains("{")) {
            Stream<String> vectors = IntStream.range(0, 32).mapToObj(number -> "v" + number);
            return Stream.concat(vectors, getExplicitRegisters(statement)).toList();
        }
        return getExplicitRegisters(statement).toList();
    }

    private static Stream<String> getExplicitRegisters(AssemblyStatement statement) {
        return statement.getOperandNames().stream()
                .map(name -> name.toLowerCase(Locale.ROOT))
                .filter(name -> name.matches("[wxbhsdqv]\\d+(\\.\\w+)?"))
                .map(name ->
                        (name.matches("[wx].*") ? "x" : "v") + name.substring(1).replaceFirst("\\..*", ""));
    }

    /**
     * Returns an instruction's text without whitespace and {@code #}, in which compilers differ; otherwise
     * empty.
     */
    private static String normalizeText(AssemblyStatement statement) {
        return statement.isInstruction()
                ? statement.toText().replace(" ", "").replace("\t", "").replace("#", "")
                : "";
    }
}
