/**
 * The intermediate representation (IR): programs in static single assignment (SSA) form, with use lists, and the
 * interfaces of the passes that transform them.
 */
package sysy.ir;
