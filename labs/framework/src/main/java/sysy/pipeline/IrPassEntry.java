package sysy.pipeline;

import sysy.ir.ProgramTransform;

/**
 * One run of an IR pass.
 *
 * @param name {@code passName} for the first run, then {@code passName.2} and so on
 */
record IrPassEntry(String name, String passName, String title, ProgramTransform transform)
        implements PassAttacher.Entry {}
