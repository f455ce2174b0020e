/** Grade reports: terminal text, HTML, JUnit XML, and the JSON formats of Gradescope and Classroom 50. */
package sysy.grader.report;
