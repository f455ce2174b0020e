package sysy.frontend;

import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import org.antlr.v4.runtime.Token;
import sysy.frontend.grammar.SysYLexer;

/** Recognizes the {@code tensor} type of SysY 2026. In SysY 2022 that word is an ordinary identifier. */
final class TensorSyntax {
    static final String MESSAGE =
            "the 'tensor' type belongs to SysY 2026, and this compiler implements SysY 2022; use arrays and loops";

    private TensorSyntax() {}

    /** Returns the first {@code tensor} that is used as a type. No valid SysY 2022 program has one. */
    static Optional<Token> findFirstType(List<Token> tokens) {
        return IntStream.range(0, tokens.size())
                .filter(index -> getType(tokens, index) == SysYLexer.NAME
                        && isInTypePosition(tokens, index)
                        && tokens.get(index).getText().equals("tensor"))
                .mapToObj(tokens::get)
                .findFirst();
    }

    /** Matches {@code tensor int a}, {@code tensor a}, {@code int tensor a} and {@code tensor<int>}. */
    private static boolean isInTypePosition(List<Token> tokens, int index) {
        int next = getType(tokens, index + 1);
        if (next == SysYLexer.LT) {
            return isElementType(getType(tokens, index + 2));
        }
        if (next != SysYLexer.NAME && !isElementType(next)) {
            return false;
        }
        // After '=' or 'return', or at the end of a line, this is an identifier that lacks its semicolon.
        return switch (getType(tokens, index - 1)) {
            case SysYLexer.ASSIGN, SysYLexer.RETURN -> false;
            default -> tokens.get(index).getLine() == tokens.get(index + 1).getLine();
        };
    }

    private static boolean isElementType(int tokenType) {
        return tokenType == SysYLexer.INT || tokenType == SysYLexer.FLOAT;
    }

    private static int getType(List<Token> tokens, int index) {
        return index >= 0 && index < tokens.size() ? tokens.get(index).getType() : Token.EOF;
    }
}
