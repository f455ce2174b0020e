package sysy.opt;

import org.jspecify.annotations.Nullable;
import sysy.ir.Builder;
import sysy.ir.Constant;
import sysy.ir.ElementAddress;
import sysy.ir.Global;
import sysy.ir.Instruction;
import sysy.ir.Type;
import sysy.ir.Value;
import sysy.ir.analysis.MemoryLocation;
import sysy.ir.analysis.OffsetValue;

/**
 * Address canonicalization and constant folding of loads. All constant offsets of an address are combined into its
 * last operation, so that {@code a[i - 1]} and {@code a[i + 1]} share a base and alias analysis can separate them.
 */
final class AddressSimplifier {
    /**
     * The largest {@code c} that is split from an index {@code i + c}. If such a sum wrapped, it would be far
     * outside any array.
     */
    private static final int MAX_SPLIT_OFFSET = 1 << 20;

    private AddressSimplifier() {}

    static @Nullable Value simplifyAddress(ElementAddress address) {
        Builder builder = Builder.before(address);
        MemoryLocation base = MemoryLocation.at(address.base(), 0);
        if (address.index() instanceof Constant index) {
            boolean canonical = index.type() == Type.I64
                    && address.stride() == 1
                    && base.base().equals(address.base());
            return canonical && !index.isZero()
                    ? null
                    : builder.offset(base.base(), base.offset() + index.value() * address.stride());
        }
        OffsetValue index = address.index().type() == Type.I32
                ? OffsetValue.of(address.index())
                : new OffsetValue(address.index(), 0);
        if (Math.abs((long) index.constant()) > MAX_SPLIT_OFFSET) {
            index = new OffsetValue(address.index(), 0);
        }
        if (index.constant() == 0 && base.offset() == 0) {
            return null;
        }
        return builder.offset(
                builder.address(base.base(), index.variable(), address.stride()),
                base.offset() + index.constant() * address.stride());
    }

    static @Nullable Value simplifyLoad(Instruction load) {
        MemoryLocation location = MemoryLocation.of(load);
        if (location.base() instanceof Global global && global.isReadOnly() && load.type() == global.element()) {
            return global.initialValue(location.offset() / Type.WORD_BYTES);
        }
        return null;
    }
}
