/** Liveness analysis. */
package sysy.reference.codegen.liveness;
