/**
 * Code layout: block placement and function ordering, so that likely paths fall through and cold code is separated.
 */
package sysy.reference.codegen.layout;
