/** Instruction scheduling, an extension task. */
package sysy.student.schedule;
