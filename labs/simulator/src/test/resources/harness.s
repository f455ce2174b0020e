// Runs each trial on fresh values and prints one line of state after it. InstructionTest fills in the trials and samples.
  .text
  .globl main
main:
  stp x20, x30, [sp, #-16]!
// TRIALS
  mov w0, #0
  ldp x20, x30, [sp], #16
  ret

// Fills x0-x5 and v0-v3 from the samples. x8 points near the middle of the buffer, and x9 is a small index.
prepare:
  adrp x10, cursor
  ldr w11, [x10, :lo12:cursor]
  add w12, w11, #120
  and w12, w12, #0x3ff8
  str w12, [x10, :lo12:cursor]
  adrp x10, samples
  add x10, x10, :lo12:samples
  add x10, x10, x11
  ldp x0, x1, [x10]
  ldp x2, x3, [x10, #16]
  ldp x4, x5, [x10, #32]
  ldp q0, q1, [x10, #48]
  ldp q2, q3, [x10, #80]
  adrp x8, buffer+256
  add x8, x8, :lo12:buffer+256
  ubfx x9, x11, #3, #3
  tbz x11, #6, .Laligned
  add x8, x8, x9
.Laligned:
  ret

// Mixes the whole buffer into x4.
digest:
  adrp x10, buffer
  add x10, x10, :lo12:buffer
  mov w11, #64
.Lword:
  ldr x12, [x10], #8
  eor x4, x12, x4, ror #59
  subs w11, w11, #1
  b.ne .Lword
  ret

// Prints x0-x3, v0-v3 and x4-w7. The trial has added twice the base to w7.
show:
  str x30, [sp, #-160]!
  adrp x10, buffer
  add x10, x10, :lo12:buffer
  stp x0, x1, [sp, #16]
  stp x2, x3, [sp, #32]
  stp q0, q1, [sp, #48]
  stp q2, q3, [sp, #80]
  str x4, [sp, #112]
  stp w5, w6, [sp, #120]
  sub w7, w7, w10, lsl #1
  str w7, [sp, #128]
  mov w0, #29
  add x1, sp, #16
  bl putarray
  ldr x30, [sp], #160
  ret

  .data
  .balign 16
cursor:
  .zero 16
// The buffer starts as a piece of the samples.
buffer:
// SAMPLES
samples:
// SAMPLES
