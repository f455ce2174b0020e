/**
 * Analyses of the IR. A result is valid until the code that it describes changes. Computing an analysis does not
 * modify the IR, but the loop analyses can also emit code for their results, such as a trip count.
 */
package sysy.ir.analysis;
