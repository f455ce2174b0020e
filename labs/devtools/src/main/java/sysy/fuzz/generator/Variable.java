package sysy.fuzz.generator;

import java.util.List;

/** An initialized scalar or array variable of a generated program. */
record Variable(String name, ScalarType type, List<Integer> dimensions, Access access) {
    /** The accesses that generated code may make to a variable. */
    enum Access {
        WRITABLE,
        /** Read-only in this scope, although not declared {@code const}. */
        READABLE,
        CONSTANT
    }

    static Variable ofScalar(String name, ScalarType type) {
        return new Variable(name, type, List.of(), Access.WRITABLE);
    }

    boolean isArray() {
        return !dimensions.isEmpty();
    }

    boolean isWritable() {
        return access == Access.WRITABLE;
    }

    int getElementCount() {
        return dimensions.stream().reduce(1, (a, b) -> a * b);
    }

    Variable asReadOnly() {
        return isWritable() ? new Variable(name, type, dimensions, Access.READABLE) : this;
    }

    String formatDeclaration() {
        return (access == Access.CONSTANT ? "const " : "") + type + " " + name + formatDimensions(0);
    }

    String formatParameter() {
        return type + " " + name + (isArray() ? "[]" + formatDimensions(1) : "");
    }

    private String formatDimensions(int firstDimension) {
        StringBuilder text = new StringBuilder();
        dimensions.stream()
                .skip(firstDimension)
                .forEach(size -> text.append('[').append(size).append(']'));
        return text.toString();
    }
}
