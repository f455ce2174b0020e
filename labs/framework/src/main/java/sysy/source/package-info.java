/** Source text, its size limits, and diagnostics with source locations. Every parser in the kit uses them. */
package sysy.source;
