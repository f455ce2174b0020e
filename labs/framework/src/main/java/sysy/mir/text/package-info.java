/** The MIR parser and printer, and the GNU assembly printer. {@code labs/docs/mir.md} describes the text format. */
package sysy.mir.text;
