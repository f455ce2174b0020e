/** Loop nest transformations, which reorder iterations, and the dependence analysis that proves them legal. */
package sysy.reference.opt.loopnest;
