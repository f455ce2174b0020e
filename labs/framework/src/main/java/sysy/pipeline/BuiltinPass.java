package sysy.pipeline;

import sysy.ir.ProgramTransform;

/**
 * An IR pass that a {@link PassTable} can list.
 *
 * @param name what {@code --disable} and {@code --stop-after} call it
 * @param title the standard name of its technique
 */
public record BuiltinPass(String name, String title, ProgramTransform transform) {}
