/** Instruction selection. Start at {@link sysy.reference.codegen.isel.MaximalMunchSelector}. */
package sysy.reference.codegen.isel;
