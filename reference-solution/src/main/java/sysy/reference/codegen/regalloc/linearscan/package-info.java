/** Linear scan with lifetime holes and interval splitting. */
package sysy.reference.codegen.regalloc.linearscan;
