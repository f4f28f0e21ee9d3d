; RUN: vkcc-opt --steps=mark-convergence %s | FileCheck %s

declare i1 @vkcc.subgroup_elect.i1() convergent
declare i1 @test()

; A loop without subgroup operations or atomics is left to the optimiser.
; CHECK-LABEL: define void @plain
; CHECK-NOT: @vkcc
; CHECK: ret void
define void @plain() {
  br label %head
head:
  %c = call i1 @test()
  br i1 %c, label %head, label %exit
exit:
  ret void
}

; `if (test()) { elect(); break; }` gets an edge that keeps it in the loop.
; CHECK-LABEL: define void @before_break
; CHECK: head:
; CHECK-NEXT: call void @vkcc.join()
; CHECK: call i1 @vkcc.subgroup_elect
; CHECK-NEXT: [[ALWAYS:%.*]] = call i1 @vkcc.opaque_true
; CHECK-NEXT: br i1 [[ALWAYS]], label %{{.*}}, label %head.latch
define void @before_break() {
  br label %head
head:
  %c = call i1 @test()
  br i1 %c, label %leaving, label %latch
leaving:
  call i1 @vkcc.subgroup_elect.i1()
  br label %exit
latch:
  br label %head
exit:
  ret void
}
