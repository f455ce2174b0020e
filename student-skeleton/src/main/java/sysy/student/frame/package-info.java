/** Frame lowering: stack slots, saved registers, prologue and epilogue. */
package sysy.student.frame;
