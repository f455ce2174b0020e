/** The {@code grader} command: one class for each subcommand, which parses options and prints. */
package sysy.grader.cli;
