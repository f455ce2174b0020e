package sysy.task;

import sysy.aarch64.Abi;
import sysy.mir.Frames;
import sysy.mir.MirFunction;

/** Frame lowering: stack frame layout, prologue and epilogue insertion, and frame index elimination. */
public interface FrameLowering {
    /**
     * Assigns each stack slot its own byte range and rewrites every slot reference as an offset from sp. Inserts a
     * prologue, which allocates the frame and saves each register of {@link Abi#PRESERVED} that {@code function}
     * writes, and an epilogue before every exit, which reverses both. Existing instructions stay in their blocks,
     * in order and with their ids. See {@link Frames}.
     */
    void lower(MirFunction function, Context context);
}
