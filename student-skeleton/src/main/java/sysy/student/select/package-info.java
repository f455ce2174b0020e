/** Instruction selection: from SSA IR to MIR with virtual registers. */
package sysy.student.select;
