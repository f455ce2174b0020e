package sysy.sim;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Random;
import sysy.aarch64.Address;
import sysy.aarch64.Cond;
import sysy.aarch64.FloatImm;
import sysy.aarch64.Imm;
import sysy.aarch64.Label;
import sysy.aarch64.Lane;
import sysy.aarch64.Opcode;
import sysy.aarch64.Operand;
import sysy.aarch64.PhysReg;
import sysy.aarch64.RegClass;
import sysy.aarch64.RegList;
import sysy.aarch64.RegOperand;
import sysy.aarch64.Shift;
import sysy.aarch64.Shifted;
import sysy.aarch64.View;

/**
 * Generates operands for any opcode by rejection sampling against the instruction table's operand
 * constraints. Data is in the first four registers of each class, and addresses are in {@link #BASE} and
 * {@link #INDEX}.
 */
final class RandomInstructions {
    static final int REGISTER_COUNT = 4;
    static final PhysReg BASE = PhysReg.x(8);
    static final PhysReg INDEX = PhysReg.x(9);

    private static final int MAX_ATTEMPTS = 400;
    private static final List<View> VIEWS = List.of(View.values());
    private static final List<Shift> SHIFTS = List.of(Shift.values());
    private static final List<Long> IMMEDIATES = List.of(
            0L,
            1L,
            -1L,
            7L,
            8L,
            16L,
            31L,
            32L,
            63L,
            64L,
            255L,
            -128L,
            4095L,
            -4095L,
            0x1000L,
            0xffffL,
            0x55555555L,
            0x80000000L,
            0xffff0000L,
            0xfffffffeL,
            0xff00ff00ff00ff00L,
            0xffff0000000000ffL,
            Long.MIN_VALUE);

    private final Random random;

    RandomInstructions(Random random) {
        this.random = random;
    }

    List<Operand> generateOperands(Opcode opcode, Label target) {
        for (int attempt = 0; attempt < MAX_ATTEMPTS; attempt++) {
            List<Operand> operands = new ArrayList<>();
            opcode.specs().forEach(spec -> operands.add(target));
            int tries = 0;
            for (int i = 0; i < operands.size() && tries < MAX_ATTEMPTS; tries++) {
                if (isRejected(opcode, operands, i)) {
                    operands.set(i, generateOperand());
                } else {
                    i++;
                }
            }
            if (opcode.problemWith(operands).isEmpty()) {
                return operands;
            }
        }
        throw new AssertionError("found no operands for " + opcode);
    }

    private static boolean isRejected(Opcode opcode, List<Operand> operands, int index) {
        Optional<String> problem = opcode.problemWith(operands);
        return problem.isPresent() && problem.get().startsWith("operand " + (index + 1));
    }

    private Operand generateOperand() {
        return switch (random.nextInt(12)) {
            case 0 -> generateImmediate();
            case 1 ->
                new Shifted(
                        generateRegister(pickRandom(List.of(View.W, View.X))),
                        pickRandom(SHIFTS),
                        generateShiftAmount());
            case 2 ->
                new Shifted(generateImmediate(), pickRandom(List.of(Shift.LSL, Shift.MSL)), 4 * random.nextInt(13));
            case 3 -> random.nextBoolean() ? pickRandom(List.of(Cond.values())) : generateFloatImmediate();
            case 4 ->
                new Lane(
                        PhysReg.v(random.nextInt(REGISTER_COUNT)),
                        generateElementView(),
                        random.nextInt(1 << random.nextInt(5)));
            case 5 -> generateRegisterList();
            case 6 -> generateAddress();
            default -> generateRegister(pickRandom(VIEWS));
        };
    }

    private RegOperand generateRegister(View view) {
        int number = random.nextInt(REGISTER_COUNT);
        if (view.regClass() == RegClass.FLOAT) {
            return PhysReg.v(number).as(view);
        }
        return (random.nextInt(12) == 0 ? PhysReg.ZR : PhysReg.x(number)).as(view);
    }

    private View generateElementView() {
        return pickRandom(List.of(View.B, View.H, View.S, View.D));
    }

    private Imm generateImmediate() {
        return new Imm(random.nextBoolean() ? pickRandom(IMMEDIATES) : random.nextInt(1 << random.nextInt(17)));
    }

    private FloatImm generateFloatImmediate() {
        return new FloatImm(random.nextInt(4) == 0 ? 0 : Math.scalb(random.nextInt(63) - 31.0, random.nextInt(8) - 7));
    }

    private int generateShiftAmount() {
        return random.nextInt(random.nextBoolean() ? 5 : 64);
    }

    private RegList generateRegisterList() {
        if (random.nextInt(3) == 0) {
            return new RegList(
                    List.of(generateRegister(generateElementView())),
                    OptionalInt.of(random.nextInt(1 << random.nextInt(5))));
        }
        View view = pickRandom(VIEWS.stream().filter(View::isVector).toList());
        int count = 1 + random.nextInt(REGISTER_COUNT);
        int first = random.nextInt(REGISTER_COUNT - count + 1);
        List<RegOperand> regs = new ArrayList<>();
        for (int i = 0; i < count; i++) {
            regs.add(PhysReg.v(first + i).as(view));
        }
        return new RegList(regs, OptionalInt.empty());
    }

    private Address generateAddress() {
        Operand offset = switch (random.nextInt(5)) {
            case 0 -> INDEX.as(View.X);
            case 1 -> new Shifted(INDEX.as(pickRandom(List.of(View.W, View.X))), pickRandom(SHIFTS), random.nextInt(5));
            case 2 -> Imm.ZERO;
            default -> new Imm((random.nextInt(17) - 8L) << random.nextInt(5));
        };
        return new Address(BASE.as(View.X), offset, pickRandom(List.of(Address.Mode.values())));
    }

    private <T> T pickRandom(List<T> choices) {
        return choices.get(random.nextInt(choices.size()));
    }
}
