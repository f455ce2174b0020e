define i32 @main() {
entry:
  %n = call i32 @getint()
  br label %loop
loop:
  %b = phi i32 [ 1, %entry ], [ %sum, %loop ]
  %a = phi i32 [ 0, %entry ], [ %b, %loop ]
  %sum = add i32 %a, %b
  %again = icmp slt i32 %sum, %n
  br i1 %again, label %loop, label %done
done:
  ret i32 %b
}

declare i32 @getint()
