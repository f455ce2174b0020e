/** SysY programs with their inputs and expected results. */
package sysy.testcase;
