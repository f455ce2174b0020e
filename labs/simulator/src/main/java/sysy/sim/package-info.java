/**
 * The simulator's public API. Create an {@link sysy.sim.Executable} from MIR or assembly, and pass it to
 * {@link sysy.sim.Simulator#run}.
 */
package sysy.sim;
