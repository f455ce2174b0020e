/** Scalar optimizations: intraprocedural passes over SSA values, branches and memory accesses. */
package sysy.reference.opt.scalar;
