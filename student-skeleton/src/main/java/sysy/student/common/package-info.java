/** Code that several tasks share. It may not use any task's package. */
package sysy.student.common;
