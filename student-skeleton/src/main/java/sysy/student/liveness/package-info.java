/** Liveness analysis. */
package sysy.student.liveness;
