/**
 * Instruction scheduling: the dependence graph, a list scheduler with several strategies, post-RA anti-dependence
 * breaking, software pipelining and speculative hoisting. Start at {@link
 * sysy.reference.codegen.sched.ListScheduler}.
 */
package sysy.reference.codegen.sched;
