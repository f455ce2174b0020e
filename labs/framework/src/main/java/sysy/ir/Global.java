package sysy.ir;

import java.util.Collections;
import java.util.NavigableMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** A global variable: an int or float array, or a string, with static storage. As a value it is the address. */
public final class Global extends Value {
    private final String name;
    private final Type element;
    private final long length;
    private final NavigableMap<Long, Constant> initialValues = new TreeMap<>();
    private final @Nullable String text;
    private boolean readOnly;

    /** Creates a zero-initialized array of {@code length} elements. A scalar has length 1. */
    public Global(String name, Type element, long length) {
        this(name, element, length, null);
    }

    private Global(String name, Type element, long length, @Nullable String text) {
        super(Type.PTR);
        this.name = name;
        this.element = element;
        this.length = length;
        this.text = text;
        this.readOnly = text != null;
    }

    /** Creates a string constant. Each char of {@code bytes} is one byte, and the terminating NUL is omitted. */
    public static Global string(String name, String bytes) {
        return new Global(name, Type.I32, bytes.length() / Type.WORD_BYTES + 1, bytes);
    }

    /** Returns the symbol name, which is valid in assembly without quoting. */
    public String name() {
        return name;
    }

    /** Returns the element type: {@code I32} or {@code FLOAT}. */
    public Type element() {
        return element;
    }

    /** The number of elements, which may be 0. */
    public long length() {
        return length;
    }

    public long bytes() {
        return length * Type.WORD_BYTES;
    }

    /** Returns a string's bytes, one per char and without the terminating NUL, or null for an array. */
    public @Nullable String text() {
        return text;
    }

    /** Returns the sparse initializer: the nonzero initial values, by element index. */
    public NavigableMap<Long, Constant> initialValues() {
        return Collections.unmodifiableNavigableMap(initialValues);
    }

    public Constant initialValue(long index) {
        return initialValues.getOrDefault(index, Constant.zero(element));
    }

    public void setInitialValue(long index, Constant value) {
        if (value.isZero()) {
            initialValues.remove(index);
        } else {
            initialValues.put(index, value);
        }
    }

    /** Returns whether the program never writes to this global. */
    public boolean isReadOnly() {
        return readOnly;
    }

    public void markReadOnly() {
        readOnly = true;
    }

    @Override
    public String toString() {
        return "@" + name;
    }
}
