/** The MIR verifier and the checkers of each task's result. They check properties and assume no algorithm. */
package sysy.check;
