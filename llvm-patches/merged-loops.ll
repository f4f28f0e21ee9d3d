; Lanes that leave the inner loop must wait for the others before the outer loop goes round.
; The optimiser drops the empty `outer` and makes the two loops one, although the call is convergent,
; so that lanes of different outer iterations meet at it.

; RUN: vkcc-opt --steps=mark-convergence,optimize %s | opt -disable-output -passes='print<loops>' \
; RUN:   2>&1 | FileCheck %s --check-prefix=RIGHT
; RIGHT: Loop at depth 2

; If this fails, the defect is gone.
; RUN: opt -disable-output -passes='default<O2>,function(print<loops>)' %s 2>&1 \
; RUN:   | FileCheck %s --check-prefix=DEFECT --implicit-check-not='depth 2'
; DEFECT: Loop at depth 1

target datalayout = "e"

declare i1 @vkcc.subgroup_elect.i1() convergent
declare i1 @more()

define void @nest() convergent {
entry:
  br label %outer
outer:
  br label %inner
inner:
  %first = call i1 @vkcc.subgroup_elect.i1()
  br i1 %first, label %latch, label %inner
latch:
  %again = call i1 @more()
  br i1 %again, label %outer, label %exit
exit:
  ret void
}
