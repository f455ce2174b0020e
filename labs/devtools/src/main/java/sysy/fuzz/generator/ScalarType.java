package sysy.fuzz.generator;

import java.util.Locale;

/** The type of a value, or of an array's elements. */
enum ScalarType {
    INT,
    FLOAT;

    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }
}
