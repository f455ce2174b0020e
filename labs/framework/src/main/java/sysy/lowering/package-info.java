/**
 * Support for any instruction selector: global data layout, the calling convention's argument locations, and the
 * mapping of IR types and predicates to AArch64.
 */
package sysy.lowering;
