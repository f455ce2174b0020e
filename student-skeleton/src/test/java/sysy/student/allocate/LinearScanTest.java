package sysy.student.allocate;

import sysy.task.RegisterAllocator;

class LinearScanTest extends AllocatorMilestones {
    @Override
    RegisterAllocator allocator() {
        return new LinearScanAllocator();
    }
}
