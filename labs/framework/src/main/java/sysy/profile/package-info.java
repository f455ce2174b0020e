/**
 * The sources of branch probabilities: measured profiles with their file format, and the learned static predictor.
 * Both annotate the IR's branches, from which all later passes compute the same block frequencies.
 */
package sysy.profile;
