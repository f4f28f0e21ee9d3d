; A call through a pointer tests only for the functions of its type whose address is taken.
; RUN: vkcc-opt --steps=lower-function-pointers %s | FileCheck %s --implicit-check-not='call i32'

; CHECK-LABEL: define void @kernel
; CHECK: %f = select i1 %c, ptr inttoptr (i64 [[A:[0-9]+]] to ptr), ptr inttoptr (i64 [[B:[0-9]+]] to ptr)
; CHECK: call i32 @direct(i32 0)
; CHECK: icmp eq ptr %f, inttoptr (i64 [[A]] to ptr)
; CHECK: call i32 @a(
; CHECK: icmp eq ptr %f, inttoptr (i64 [[B]] to ptr)
; CHECK: call i32 @b(
; CHECK: call void @llvm.trap()
define void @kernel(i1 %c, ptr %out) "vkcc-kernel" {
  store ptr @other_type, ptr %out
  %f = select i1 %c, ptr @a, ptr @b
  %x = call i32 @direct(i32 0)
  %y = call i32 %f(i32 %x)
  store i32 %y, ptr %out
  ret void
}

declare i32 @a(i32)
declare i32 @b(i32)
declare i32 @direct(i32)
declare i32 @other_type(float)
