package sysy.aarch64;

import java.util.ArrayList;
import java.util.Collection;
import java.util.Iterator;
import java.util.List;
import java.util.StringJoiner;

/**
 * A register mask: an immutable bit set of physical registers, written {@code x0-x7,x19,v8-v15}. It cannot contain
 * the zero register.
 */
public record PhysRegs(long bits) implements Iterable<PhysReg> {
    public static final PhysRegs NONE = new PhysRegs(0);

    public static PhysRegs of(PhysReg... regs) {
        return of(List.of(regs));
    }

    public static PhysRegs of(Collection<PhysReg> regs) {
        PhysRegs set = NONE;
        for (PhysReg reg : regs) {
            set = set.plus(reg);
        }
        return set;
    }

    /** Returns the registers from {@code first} to {@code last}, inclusive. */
    public static PhysRegs range(PhysReg first, PhysReg last) {
        return new PhysRegs((-1L << first.index()) & (-1L >>> (63 - last.index())));
    }

    public static PhysRegs of(RegClass regClass) {
        return regClass == RegClass.INT ? range(PhysReg.X0, PhysReg.X30) : range(PhysReg.V0, PhysReg.V31);
    }

    /** Parses the format of {@link #toString}. Any view denotes its register, so {@code w9} means x9. */
    public static PhysRegs parse(String text) {
        PhysRegs set = NONE;
        for (String rangeText : text.equals("none") ? new String[0] : text.split(",", -1)) {
            if (rangeText.equals("sp")) {
                set = set.plus(PhysReg.SP);
                continue;
            }
            String[] bounds = rangeText.split("-", 2);
            PhysReg first = OperandParser.parsePhysReg(bounds[0].strip());
            PhysReg last = OperandParser.parsePhysReg(bounds[bounds.length - 1].strip());
            if (first.regClass() != last.regClass() || first.compareTo(last) > 0) {
                throw new SyntaxException("'" + rangeText + "' is not a range of registers");
            }
            set = set.union(range(first, last));
        }
        return set;
    }

    private static long getBitMask(Reg reg) {
        return reg.index() < Long.SIZE ? 1L << reg.index() : 0;
    }

    public boolean contains(Reg reg) {
        return (bits & getBitMask(reg)) != 0;
    }

    public boolean isEmpty() {
        return bits == 0;
    }

    public int size() {
        return Long.bitCount(bits);
    }

    public PhysRegs plus(PhysReg reg) {
        return new PhysRegs(bits | getBitMask(reg));
    }

    public PhysRegs minus(PhysReg reg) {
        return new PhysRegs(bits & ~getBitMask(reg));
    }

    public PhysRegs union(PhysRegs other) {
        return new PhysRegs(bits | other.bits);
    }

    public PhysRegs minus(PhysRegs other) {
        return new PhysRegs(bits & ~other.bits);
    }

    public PhysRegs intersect(PhysRegs other) {
        return new PhysRegs(bits & other.bits);
    }

    /** Returns the members in ascending index order. */
    public List<PhysReg> toList() {
        List<PhysReg> regs = new ArrayList<>(size());
        for (long remainingBits = bits; remainingBits != 0; remainingBits &= remainingBits - 1) {
            regs.add(PhysReg.withIndex(Long.numberOfTrailingZeros(remainingBits)));
        }
        return regs;
    }

    @Override
    public Iterator<PhysReg> iterator() {
        return toList().iterator();
    }

    @Override
    public String toString() {
        StringJoiner text = new StringJoiner(",").setEmptyValue("none");
        List<PhysReg> regs = toList();
        int start = 0;
        for (int i = 1; i <= regs.size(); i++) {
            PhysReg last = regs.get(i - 1);
            if (i == regs.size()
                    || regs.get(i).regClass() != last.regClass()
                    || regs.get(i).index() != last.index() + 1) {
                text.add(start == i - 1 ? last.toString() : regs.get(start) + "-" + last);
                start = i;
            }
        }
        return text.toString();
    }
}
