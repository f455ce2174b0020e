/**
 * A naive baseline implementation of each task. It is the fallback while that task is a stub, and defines the zero
 * of its quality scale. Read it to learn the interfaces. A submission may not call it, apart from
 * {@link sysy.baseline.PathLiveness}.
 */
package sysy.baseline;
