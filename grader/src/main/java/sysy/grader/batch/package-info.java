/** Batch grading: resumable, sharded grading of many submissions, with a gradebook and a class overview. */
package sysy.grader.batch;
