; After inlining, `noalias` says that the barrier does not touch `%p`, so the load gets the value of
; the store. Another invocation may have written there in between.

; RUN: vkcc-opt --steps=inline,optimize %s | FileCheck %s --check-prefix=RIGHT
; RIGHT: call void @vkcc.barrier()
; RIGHT-NEXT: load i32

; If this fails, the defect is gone.
; RUN: opt -S -passes=inline,gvn %s | FileCheck %s --check-prefix=DEFECT
; DEFECT: call void @vkcc.barrier()
; DEFECT-NEXT: ret i32 1

target datalayout = "e"

declare void @vkcc.barrier() convergent

define internal i32 @exchange(ptr noalias %p) convergent {
  store i32 1, ptr %p
  call void @vkcc.barrier()
  %seen = load i32, ptr %p
  ret i32 %seen
}

define i32 @kernel(ptr %p) convergent "vkcc-kernel" {
  %seen = call i32 @exchange(ptr %p)
  ret i32 %seen
}
