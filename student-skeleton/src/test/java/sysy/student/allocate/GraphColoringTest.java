package sysy.student.allocate;

import sysy.task.RegisterAllocator;

class GraphColoringTest extends AllocatorMilestones {
    @Override
    RegisterAllocator allocator() {
        return new GraphColoringAllocator();
    }
}
