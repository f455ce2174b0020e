/**
 * Loop vectorization for NEON, with a vectorization factor of 4. Each lane performs the operations of its iteration
 * in their original order, so floating-point results are unchanged.
 */
package sysy.reference.opt.vectorize;
