package sysy.grader.suite;

/** The MIR text that one pass of the pipeline produced. */
public record PassOutput(String pass, String mir) {}
