; A loop keeps the shape that it was written in: its test first, and a counter of 32 bits. What does
; not change in it moves out.
; RUN: vkcc-opt --steps=optimize %s | FileCheck %s
target datalayout = "e-i64:64"

; CHECK: fmul float %x, %x
; CHECK: head:
; CHECK-NEXT: phi i32
; CHECK-NEXT: icmp slt i32
; CHECK-NEXT: br i1
; CHECK-NOT: {{fmul|memset}}
; CHECK: br label %head
define void @fill(ptr %out, i32 %n, float %x) "vkcc-kernel" {
  br label %head
head:
  %i = phi i32 [ 0, %0 ], [ %next, %body ]
  %more = icmp slt i32 %i, %n
  br i1 %more, label %body, label %exit
body:
  %square = fmul float %x, %x
  %wide = sext i32 %i to i64
  %place = getelementptr inbounds float, ptr %out, i64 %wide
  store float %square, ptr %place
  %next = add nsw i32 %i, 1
  br label %head
exit:
  ret void
}
