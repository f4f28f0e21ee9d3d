; Mutual recursion becomes one function without calls, which the host can run.
; RUN: vkcc-opt --steps=lower-recursion,inline %s > %t.ll
; RUN: FileCheck %s --check-prefix=IR --implicit-check-not=define < %t.ll
; IR: define i32 @main
; IR: alloca [64 x i32]
; RUN: lli %s | FileCheck %s
; RUN: lli %t.ll | FileCheck %s
; CHECK: {{^}}6765{{$}}

define internal i32 @fibonacci(i32 %n) {
  %small = icmp ult i32 %n, 2
  br i1 %small, label %base, label %step
base:
  ret i32 %n
step:
  %sum = call i32 @two_before(i32 %n)
  ret i32 %sum
}

define internal i32 @two_before(i32 %n) {
  %n1 = sub i32 %n, 1
  %a = call i32 @fibonacci(i32 %n1)
  %n2 = sub i32 %n, 2
  %b = call i32 @fibonacci(i32 %n2)
  %sum = add i32 %a, %b
  ret i32 %sum
}

@format = constant [4 x i8] c"%d\0A\00"
declare i32 @printf(ptr, ...)

define i32 @main() "vkcc-kernel" {
  %n = call i32 @fibonacci(i32 20)
  call i32 (ptr, ...) @printf(ptr @format, i32 %n)
  ret i32 0
}
