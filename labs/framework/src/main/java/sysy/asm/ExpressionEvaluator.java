package sysy.asm;

import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import sysy.aarch64.OperandParser;
import sysy.aarch64.SyntaxException;

/** Evaluates the arithmetic in a directive, such as {@code (.L5 - .L4) / 4}, by recursive descent. */
final class ExpressionEvaluator {
    private static final int MAX_DEPTH = 100;

    /** An absolute number if {@code section} is null, and otherwise an offset in that section. */
    record Value(long number, @Nullable SectionKind section) {}

    private final String text;
    private final Function<String, Value> symbols;
    private int position;
    private int depth;

    private ExpressionEvaluator(String text, Function<String, Value> symbols) {
        this.text = text;
        this.symbols = symbols;
    }

    static Value evaluate(String text, Function<String, Value> symbols) {
        ExpressionEvaluator evaluator = new ExpressionEvaluator(text.strip(), symbols);
        Value value = evaluator.parseSum();
        if (evaluator.position < evaluator.text.length()) {
            throw evaluator.createSyntaxError();
        }
        return value;
    }

    private Value parseSum() {
        Value left = parseProduct();
        while (true) {
            if (accept("+")) {
                Value right = parseProduct();
                left = left.section() == null
                        ? new Value(left.number() + right.number(), right.section())
                        : new Value(left.number() + requireAbsolute(right), left.section());
            } else if (accept("-")) {
                Value right = parseProduct();
                left = left.section() == right.section()
                        ? new Value(left.number() - right.number(), null)
                        : new Value(left.number() - requireAbsolute(right), left.section());
            } else {
                return left;
            }
        }
    }

    private Value parseProduct() {
        Value left = parseAtom();
        while (true) {
            long result;
            if (accept("*")) {
                result = requireAbsolute(left) * requireAbsolute(parseAtom());
            } else if (accept("<<")) {
                result = requireAbsolute(left) << requireAbsolute(parseAtom());
            } else if (accept(">>")) {
                result = requireAbsolute(left) >> requireAbsolute(parseAtom());
            } else if (accept("/")) {
                long divisor = requireAbsolute(parseAtom());
                if (divisor == 0) {
                    throw new SyntaxException("division by zero in '" + text + "'");
                }
                result = requireAbsolute(left) / divisor;
            } else {
                return left;
            }
            left = new Value(result, null);
        }
    }

    private Value parseAtom() {
        if (++depth > MAX_DEPTH) {
            throw createSyntaxError();
        }
        Value value = accept("-")
                ? new Value(-requireAbsolute(parseAtom()), null)
                : accept("(") ? parseParenthesized() : parseNumberOrSymbol();
        depth--;
        return value;
    }

    private Value parseParenthesized() {
        Value value = parseSum();
        if (!accept(")")) {
            throw createSyntaxError();
        }
        return value;
    }

    private Value parseNumberOrSymbol() {
        int start = position;
        while (position < text.length() && AssemblyLexer.isNamePart(text.charAt(position))) {
            position++;
        }
        if (start == position) {
            throw createSyntaxError();
        }
        String word = text.substring(start, position);
        return Character.isDigit(word.charAt(0)) ? new Value(OperandParser.integer(word), null) : symbols.apply(word);
    }

    private long requireAbsolute(Value value) {
        if (value.section() != null) {
            throw new SyntaxException("'" + text + "' uses an address as a number");
        }
        return value.number();
    }

    private boolean accept(String token) {
        while (position < text.length() && Character.isWhitespace(text.charAt(position))) {
            position++;
        }
        boolean matches = text.startsWith(token, position);
        position += matches ? token.length() : 0;
        return matches;
    }

    private SyntaxException createSyntaxError() {
        return new SyntaxException("cannot read the expression '" + text + "'");
    }
}
