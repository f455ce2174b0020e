/**
 * IR transformation utilities shared by passes: CFG updates, loop canonicalization, cloning, inlining and SSA
 * reconstruction.
 */
package sysy.ir.transform;
