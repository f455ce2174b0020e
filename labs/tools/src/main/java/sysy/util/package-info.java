/** Files, processes, threads and text, for the grader and the development tools. */
package sysy.util;
