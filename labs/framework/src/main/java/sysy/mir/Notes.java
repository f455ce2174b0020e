package sysy.mir;

import java.util.OptionalDouble;

/**
 * Instruction metadata. It never changes what the instruction computes.
 *
 * @param id identifies the corresponding input instruction for the checkers and the diff; 0 for an instruction that
 *     the current pass inserted
 * @param line the source line, or 0 if unknown
 * @param region for a load or store, the memory that it may access (alias information)
 * @param taken for a conditional branch, the probability that it is taken
 */
public record Notes(int id, int line, Region region, OptionalDouble taken) {
    public static final Notes NONE = new Notes(0, 0, Region.UNKNOWN, OptionalDouble.empty());

    public Notes withId(int newId) {
        return new Notes(newId, line, region, taken);
    }

    public Notes withLine(int newLine) {
        return new Notes(id, newLine, region, taken);
    }

    public Notes withRegion(Region newRegion) {
        return new Notes(id, line, newRegion, taken);
    }

    /**
     * Returns a copy with the taken {@code probability} rounded to six decimal places, the precision of MIR text,
     * so that printing and parsing a program does not change how it compiles.
     */
    public Notes withTaken(double probability) {
        return new Notes(id, line, region, OptionalDouble.of(Math.round(probability * 1e6) / 1e6));
    }
}
