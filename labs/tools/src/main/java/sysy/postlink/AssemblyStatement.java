package sysy.postlink;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import sysy.aarch64.Cond;
import sysy.asm.AssemblyLexer;
import sysy.source.Source;

/**
 * A label, a directive or an instruction.
 *
 * @param word the label's name, or the directive or mnemonic in lower case
 */
public record AssemblyStatement(Kind kind, String word, String operands, int line) {
    private static final Pattern LABEL = Pattern.compile("([\\w.$]+)\\s*:\\s*(.*)");
    private static final Pattern NAME = Pattern.compile("[\\w.$]+");

    /** The effect of a statement on control flow. */
    public enum Kind {
        LABEL,
        DIRECTIVE,
        /** An instruction that always falls through, calls included. */
        PLAIN,
        /** A conditional branch. */
        BRANCH,
        JUMP,
        /** A return or a trap. */
        EXIT
    }

    static List<AssemblyStatement> parseAll(Source source) {
        List<AssemblyStatement> statements = new ArrayList<>();
        for (AssemblyLexer.Statement statement : AssemblyLexer.splitStatements(source.text())) {
            String text = statement.text();
            for (Matcher label = LABEL.matcher(text); label.matches(); label = LABEL.matcher(text)) {
                statements.add(new AssemblyStatement(Kind.LABEL, label.group(1), "", statement.line()));
                text = label.group(2);
            }
            if (!text.isEmpty()) {
                String[] parts = text.split("\\s+", 2);
                String word = parts[0].toLowerCase(Locale.ROOT);
                statements.add(new AssemblyStatement(
                        classifyMnemonic(word), word, parts.length > 1 ? parts[1] : "", statement.line()));
            }
        }
        return statements;
    }

    private static Kind classifyMnemonic(String word) {
        return switch (word) {
            case "b" -> Kind.JUMP;
            case "ret", "brk", "udf" -> Kind.EXIT;
            case "cbz", "cbnz", "tbz", "tbnz" -> Kind.BRANCH;
            default -> {
                if (word.startsWith("b")
                        && Cond.named(word.substring(word.startsWith("b.") ? 2 : 1))
                                .isPresent()) {
                    yield Kind.BRANCH;
                }
                yield word.startsWith(".") ? Kind.DIRECTIVE : Kind.PLAIN;
            }
        };
    }

    boolean isInstruction() {
        return kind != Kind.LABEL && kind != Kind.DIRECTIVE;
    }

    boolean hasTarget() {
        return kind == Kind.BRANCH || kind == Kind.JUMP;
    }

    boolean fallsThrough() {
        return kind != Kind.JUMP && kind != Kind.EXIT;
    }

    /** Returns the last operand, which is the target of a branch or jump. */
    String getTarget() {
        return operands.substring(operands.lastIndexOf(',') + 1).strip();
    }

    /** Returns every operand token that could be a symbol or a register. */
    List<String> getOperandNames() {
        return NAME.matcher(operands).results().map(MatchResult::group).toList();
    }

    String toText() {
        return operands.isEmpty() ? word : word + " " + operands;
    }
}
