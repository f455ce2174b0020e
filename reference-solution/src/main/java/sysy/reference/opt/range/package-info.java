/** Value range analysis and known-bits analysis of integers, and the passes that use them. */
package sysy.reference.opt.range;
