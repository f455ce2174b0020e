/** Block layout, an extension task. */
package sysy.student.layout;
