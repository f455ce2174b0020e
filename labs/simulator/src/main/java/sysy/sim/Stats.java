package sysy.sim;

import java.util.OptionalLong;

/**
 * Dynamic instruction statistics. A load or store pair counts as one load or store. Input and output are free, and {@code memset} and
 * {@code memcpy} are charged by size.
 *
 * @param cycles absent unless the options name a core
 * @param spillLoads the loads of spills, saves and stack arguments; absent for assembly, which does not mark them
 * @param stackAccesses the loads and stores whose base is sp or a stack slot
 * @param moves copies from register to register, within a class or between the two
 * @param takenBranches the jumps and conditional branches taken, without calls and returns
 * @param libraryInstructions the part of {@code instructions} that is the charge for {@code memset} and {@code memcpy}
 */
public record Stats(
        long instructions,
        OptionalLong cycles,
        long loads,
        long stores,
        OptionalLong spillLoads,
        OptionalLong spillStores,
        long stackAccesses,
        long moves,
        long takenBranches,
        long libraryInstructions) {}
