/** MIR transformations that several code generation tasks share. */
package sysy.reference.codegen.common;
