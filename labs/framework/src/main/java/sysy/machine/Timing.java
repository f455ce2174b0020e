package sysy.machine;

/**
 * The latency and resource usage of an instruction.
 *
 * @param unit the functional unit that executes it
 * @param latency the cycles from its issue until any instruction can use its result; forwarding may reduce this
 * @param busy the occupancy: the cycles until its unit can accept another instruction
 * @param slots the number of issue slots that it uses
 */
public record Timing(Unit unit, int latency, int busy, int slots) {}
