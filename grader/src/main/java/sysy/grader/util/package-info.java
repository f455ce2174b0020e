/** Archives and JSON. */
package sysy.grader.util;
