; Natural ifs and loops need no selector, and no block is ever copied.
; RUN: vkcc-opt --steps=structurize %s | FileCheck %s --implicit-check-not='call void @work'

declare void @work(i32)
declare i1 @test()

; CHECK-LABEL: define void @diamond
; CHECK-NOT: phi
; CHECK: call void @vkcc.selection_merge
; CHECK-NEXT: br i1 %c
; CHECK-DAG: call void @work(i32 1)
; CHECK-DAG: call void @work(i32 2)
; CHECK-NOT: phi
; CHECK: call void @work(i32 3)
define void @diamond(i1 %c) {
  br i1 %c, label %then, label %else
then:
  call void @work(i32 1)
  br label %join
else:
  call void @work(i32 2)
  br label %join
join:
  call void @work(i32 3)
  ret void
}

; CHECK-LABEL: define void @loop
; CHECK-NOT: phi
; CHECK: call void @vkcc.loop_merge
; CHECK-NOT: phi
; CHECK: call void @work(i32 1)
; CHECK-NOT: phi
; CHECK: ret void
define void @loop() {
  br label %head
head:
  %c = call i1 @test()
  br i1 %c, label %body, label %exit
body:
  call void @work(i32 1)
  br label %head
exit:
  ret void
}

; `shared` is reached from two depths, so it runs once, under a selector.
; CHECK-LABEL: define void @short_circuit
; CHECK: call void @work(i32 1)
; CHECK: phi
; CHECK: call void @vkcc.selection_merge
; CHECK: call void @work(i32 2)
define void @short_circuit(i1 %a, i1 %b) {
  br i1 %a, label %second, label %shared
second:
  br i1 %b, label %both, label %shared
both:
  call void @work(i32 1)
  br label %exit
shared:
  call void @work(i32 2)
  br label %exit
exit:
  ret void
}
