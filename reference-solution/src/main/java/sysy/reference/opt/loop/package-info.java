/** Single-loop transformations: unrolling, peeling, unswitching, versioning and scalar promotion, among others. */
package sysy.reference.opt.loop;
