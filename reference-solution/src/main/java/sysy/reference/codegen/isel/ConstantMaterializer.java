package sysy.reference.codegen.isel;

import sysy.aarch64.FloatImm;
import sysy.aarch64.Imm;
import sysy.aarch64.Immediates;
import sysy.aarch64.Opcode;
import sysy.aarch64.RegClass;
import sysy.aarch64.RegOperand;
import sysy.aarch64.Shift;
import sysy.aarch64.Shifted;
import sysy.aarch64.View;
import sysy.ir.Constant;
import sysy.ir.Type;
import sysy.mir.Instrs;

/** Constant materialization: loads an integer, float or vector constant in the fewest instructions. */
final class ConstantMaterializer {
    private ConstantMaterializer() {}

    static void materialize(MirBuilder builder, RegOperand target, Constant constant) {
        if (target.view().regClass() == RegClass.INT) {
            builder.emit(Instrs.constant(target, constant.value()));
        } else if (constant.type().isFloat() && Immediates.isFloat(constant.floatValue())) {
            builder.emit(Opcode.FMOV_IMM, target, new FloatImm(constant.floatValue()));
        } else {
            emitSplat(builder, target, constant.type() == Type.V4I1 ? -constant.intValue() : constant.intValue());
        }
    }

    /** Returns a new vector register with {@code bits} in every lane. */
    static RegOperand materializeSplat(MirBuilder builder, int bits) {
        RegOperand target = builder.newTemporary(View.V4S);
        emitSplat(builder, target, bits);
        return target;
    }

    /**
     * Splats {@code bits} into {@code target}, which may be a scalar float, since its other lanes are never read.
     */
    private static void emitSplat(MirBuilder builder, RegOperand target, int bits) {
        RegOperand lanes = target.view().isVector() ? target : target.as(View.V2S);
        for (int shift = 0; shift < Integer.SIZE; shift += Byte.SIZE) {
            for (int pattern : new int[] {bits, ~bits}) {
                if ((pattern & ~(0xff << shift)) == 0) {
                    Imm value = new Imm(pattern >>> shift);
                    builder.emit(
                            pattern == bits ? Opcode.MOVI : Opcode.MVNI,
                            lanes,
                            shift == 0 ? value : new Shifted(value, Shift.LSL, shift));
                    return;
                }
            }
        }
        builder.emit(
                target.view().isVector() ? Opcode.DUP : Opcode.FMOV, target, builder.materializeConstant(View.W, bits));
    }
}
