package sysy.fuzz.generator;

/**
 * An int expression whose value is in [{@code low}, {@code high}]. Its {@code text} needs no parentheses as an
 * operand of {@code +}.
 */
record BoundedExpression(String text, int low, int high) {
    static BoundedExpression ofConstant(int value) {
        return new BoundedExpression(String.valueOf(value), value, value);
    }

    BoundedExpression plus(int offset) {
        if (low == high || offset == 0) {
            return offset == 0 ? this : ofConstant(low + offset);
        }
        return new BoundedExpression(
                text + (offset < 0 ? " - " : " + ") + Math.abs(offset), low + offset, high + offset);
    }

    int getRangeWidth() {
        return high - low;
    }
}
