/**
 * Interprocedural optimization (IPO): whole-program passes, which know every call site and every use of a
 * global.
 */
package sysy.reference.opt.ipo;
