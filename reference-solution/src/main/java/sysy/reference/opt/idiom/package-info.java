/**
 * Idiom recognition: passes that replace loops with bitwise operations, memset or memcpy, and that optimize
 * memset.
 */
package sysy.reference.opt.idiom;
