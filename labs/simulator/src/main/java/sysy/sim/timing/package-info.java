/** The cycle model: an in-order pipeline, a branch predictor and two levels of cache. */
package sysy.sim.timing;
