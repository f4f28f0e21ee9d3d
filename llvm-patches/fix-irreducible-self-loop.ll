; `spin` is an entry of the cycle, and branches to itself. fix-irreducible gives that edge the phi's
; old value, so the counter stands still and the loop never ends.

; RUN: vkcc-opt --steps=make-reducible %s | FileCheck %s --check-prefix=RIGHT
; RIGHT: cycle:
; RIGHT: phi i32 {{.*}}[ %next,

; If this fails, the defect is gone.
; RUN: opt -S -passes=fix-irreducible %s | FileCheck %s --check-prefix=DEFECT
; DEFECT: %n.moved = phi i32 {{.*}}[ %n.moved, %spin ]

define void @count(i1 %late, i1 %done) {
entry:
  br i1 %late, label %tail, label %spin
spin:
  %n = phi i32 [ 0, %entry ], [ %next, %spin ], [ 0, %tail ]
  %next = add i32 %n, 1
  %again = icmp ult i32 %next, 3
  br i1 %again, label %spin, label %tail
tail:
  br i1 %done, label %exit, label %spin
exit:
  ret void
}
