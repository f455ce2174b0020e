/** Machine models: the CPU parameters for instruction scheduling and cycle counting. */
package sysy.machine;
