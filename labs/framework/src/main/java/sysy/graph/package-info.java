/**
 * Control-flow graph analyses that are generic in the node type, so the IR and MIR share them. All are iterative,
 * so a deep graph cannot overflow the stack.
 */
package sysy.graph;
