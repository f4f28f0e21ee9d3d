; A cycle with three entries gets one, and computes what it did, also once it is structured.
; RUN: opt -disable-output -passes='print<cycles>' %s 2>&1 | FileCheck %s --check-prefix=BEFORE
; BEFORE: entries({{[a-z]+ [a-z]+ [a-z]+}})
; RUN: vkcc-opt --steps=make-reducible %s > %t.ll
; RUN: opt -disable-output -passes='print<cycles>' %t.ll 2>&1 \
; RUN:   | FileCheck %s --implicit-check-not='entries({{[^)]* }}'
; CHECK: depth=1: entries(cycle)
; RUN: lli %s > %t.expected
; RUN: lli %t.ll | diff - %t.expected
; RUN: vkcc-opt --steps=structurize %t.ll \
; RUN:   | sed '/call void @vkcc/d; s/call i32 @vkcc.*/freeze i32 0/' | lli | diff - %t.expected

define i32 @walk(i32 %start) {
entry:
  %is0 = icmp eq i32 %start, 0
  br i1 %is0, label %a, label %choose
choose:
  %is1 = icmp eq i32 %start, 1
  br i1 %is1, label %b, label %c
a:
  %a.in = phi i32 [ 5, %entry ], [ %c.out, %c ], [ %b.out, %b ]
  %a.out = mul i32 %a.in, 3
  %large = icmp ugt i32 %a.out, 100000
  br i1 %large, label %exit, label %b
b:
  %b.in = phi i32 [ 8, %choose ], [ %a.out, %a ]
  %b.out = add i32 %b.in, 7
  %odd = trunc i32 %b.out to i1
  br i1 %odd, label %a, label %c
c:
  %c.in = phi i32 [ 2, %choose ], [ %b.out, %b ], [ %c.out, %c ]
  %c.out = add i32 %c.in, 11
  %rest = urem i32 %c.out, 5
  %again = icmp ne i32 %rest, 0
  br i1 %again, label %c, label %a
exit:
  ret i32 %a.out
}

@format = constant [10 x i8] c"%d %d %d\0A\00"
declare i32 @printf(ptr, ...)

define i32 @main() {
  %x = call i32 @walk(i32 0)
  %y = call i32 @walk(i32 1)
  %z = call i32 @walk(i32 2)
  call i32 (ptr, ...) @printf(ptr @format, i32 %x, i32 %y, i32 %z)
  ret i32 0
}
