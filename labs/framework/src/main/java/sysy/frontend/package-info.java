/**
 * The front end, from SysY source to IR. One traversal of the parse tree resolves names, checks types, folds
 * constants and emits IR in which every variable is in memory, as before mem2reg.
 */
package sysy.frontend;
