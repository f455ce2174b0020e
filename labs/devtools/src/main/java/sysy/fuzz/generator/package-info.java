/**
 * Random SysY program generation. Programs are well defined by construction: subscripts are computed from values
 * with known ranges, divisors are nonzero, and calls with side effects never depend on the order of evaluation.
 */
package sysy.fuzz.generator;
