/**
 * {@code sysyc --relayout}: lays out finished assembly again, from any compiler and without its source. Only control flow
 * is decoded. Every other instruction is kept as opaque text, so it need not be in the kit's instruction table.
 */
package sysy.postlink;
