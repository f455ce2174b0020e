/** Compiles and runs SysY programs, to test a compiler or to benchmark it against external compilers. */
package sysy.bench;
