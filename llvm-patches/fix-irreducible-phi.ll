; The cycle has the entries `head` and `side`, and `latch` branches to both. fix-irreducible moves
; only latch's edge to `head`, but takes latch's value out of the phi in `side` as well.

; RUN: lli %s | FileCheck %s --check-prefix=RIGHT
; RUN: vkcc-opt --steps=make-reducible %s | lli | FileCheck %s --check-prefix=RIGHT
; RIGHT: {{^}}3{{$}}

; If this fails, the defect is gone.
; RUN: opt -passes=fix-irreducible %s | lli | FileCheck %s --check-prefix=DEFECT
; DEFECT: {{^}}2{{$}}

define i32 @count(i1 %late) {
entry:
  br i1 %late, label %side, label %head
head:
  %n = phi i32 [ 0, %entry ], [ %next, %latch ], [ 0, %side ]
  br label %latch
latch:
  %next = add i32 %n, 1
  %again = icmp ult i32 %next, 3
  br i1 %again, label %head, label %side
side:
  %result = phi i32 [ 0, %entry ], [ %next, %latch ]
  %done = icmp ne i32 %result, 0
  br i1 %done, label %exit, label %head
exit:
  ret i32 %result
}

@format = constant [4 x i8] c"%d\0A\00"
declare i32 @printf(ptr, ...)

define i32 @main() {
  %n = call i32 @count(i1 false)
  call i32 (ptr, ...) @printf(ptr @format, i32 %n)
  ret i32 0
}
