package sysy.sim.timing;

import sysy.machine.Cache;

/** A set-associative cache that evicts the least recently used line. It holds line numbers, not data. */
final class CacheLevel {
    /** Each set in turn, its most recent line first. */
    private final int[] lines;

    private final int ways;
    private final int setMask;

    CacheLevel(Cache cache) {
        lines = new int[cache.bytes() / Cache.LINE_BYTES];
        ways = cache.ways();
        setMask = lines.length / ways - 1;
    }

    /** Returns whether {@code line} is the most recently used of its set, so that an access changes no state. */
    boolean isMostRecent(int line) {
        return lines[(line & setMask) * ways] == line;
    }

    boolean contains(int line) {
        int first = (line & setMask) * ways;
        for (int i = first; i < first + ways; i++) {
            if (lines[i] == line) {
                return true;
            }
        }
        return false;
    }

    /** Makes {@code line} the most recently used of its set, and returns whether the access was a hit. */
    boolean access(int line) {
        int first = (line & setMask) * ways;
        int moving = line;
        for (int i = first; i < first + ways; i++) {
            int displaced = lines[i];
            lines[i] = moving;
            if (displaced == line) {
                return true;
            }
            moving = displaced;
        }
        return false;
    }
}
