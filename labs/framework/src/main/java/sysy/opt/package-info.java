/**
 * The {@code -O1} passes. They are scalar optimizations, and leave calls and register pressure for the back end to
 * handle.
 */
package sysy.opt;
