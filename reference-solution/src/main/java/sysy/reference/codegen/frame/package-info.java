/**
 * Frame lowering: stack frame layout, callee-saved registers, prologue and epilogue insertion, and shrink-wrapping.
 */
package sysy.reference.codegen.frame;
