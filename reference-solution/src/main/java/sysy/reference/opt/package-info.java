/** The IR passes that {@code -O2} adds to those of the framework, and the table that orders them all. */
package sysy.reference.opt;
