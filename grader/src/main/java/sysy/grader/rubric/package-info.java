/** The scoring rules that course staff edit, read from TOML and validated. */
package sysy.grader.rubric;
