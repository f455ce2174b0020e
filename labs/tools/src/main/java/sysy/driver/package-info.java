/** The {@code sysyc} command. */
package sysy.driver;
