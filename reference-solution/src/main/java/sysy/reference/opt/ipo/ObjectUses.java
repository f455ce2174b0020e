package sysy.reference.opt.ipo;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import sysy.ir.Alloca;
import sysy.ir.Builtin;
import sysy.ir.Call;
import sysy.ir.ElementAddress;
import sysy.ir.Instruction;
import sysy.ir.Op;
import sysy.ir.Value;

/**
 * Escape analysis of one global or alloca: the {@code loads}, {@code stores} and memset calls ({@code memsets}) that
 * access it through derived addresses. It {@code escapes} if such an address has any other user.
 */
record ObjectUses(List<Instruction> loads, List<Instruction> stores, List<Call> memsets, boolean escapes) {
    static ObjectUses of(Value object) {
        List<Instruction> loads = new ArrayList<>();
        List<Instruction> stores = new ArrayList<>();
        List<Call> memsets = new ArrayList<>();
        boolean escapes = false;
        Deque<Instruction> worklist = new ArrayDeque<>(object.users());
        while (!worklist.isEmpty()) {
            Instruction user = worklist.pop();
            if (user instanceof ElementAddress) {
                worklist.addAll(user.users());
            } else if (user.isAccess()) {
                (user.is(Op.LOAD) ? loads : stores).add(user);
            } else if (user instanceof Call call && call.callee() == Builtin.MEMSET) {
                memsets.add(call);
            } else {
                escapes = true;
            }
        }
        return new ObjectUses(loads, stores, memsets, escapes);
    }

    /** Returns whether every memset sets the whole of {@code object} to zero. */
    boolean hasOnlyZeroingMemsets(Value object) {
        return memsets.stream()
                .allMatch(memset -> object instanceof Alloca alloca
                        && memset.operand(0).equals(object)
                        && memset.operand(1).isConstant(0)
                        && memset.operand(2).isConstant(alloca.bytes()));
    }

    List<Instruction> getAccesses() {
        List<Instruction> instructions = new ArrayList<>(loads);
        instructions.addAll(stores);
        return instructions;
    }

    List<Instruction> getWriters() {
        List<Instruction> instructions = new ArrayList<>(stores);
        instructions.addAll(memsets);
        return instructions;
    }
}
