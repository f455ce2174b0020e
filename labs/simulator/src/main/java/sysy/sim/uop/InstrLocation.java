package sysy.sim.uop;

import sysy.mir.Block;
import sysy.mir.Instr;
import sysy.mir.MirFunction;

/**
 * The location of an instruction in its function and block.
 *
 * @param position its index in the block, or that of the instruction it is charged to
 * @param isImplied whether the simulator synthesizes it: a save or restore before frame lowering, or padding
 */
public record InstrLocation(MirFunction function, Block block, int position, Instr instr, boolean isImplied) {}
