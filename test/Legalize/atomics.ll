; Atomics become relaxed ones on integers, between fences where an ordering was asked for.
; RUN: vkcc-opt --steps=lower-atomics %s | FileCheck %s

; CHECK-LABEL: define void @orderings
; CHECK-NEXT: atomicrmw add ptr %p, i32 1 monotonic
; CHECK-NEXT: call void @vkcc.fence
; CHECK-NEXT: store atomic i32 2, ptr %p monotonic
; CHECK-NEXT: load atomic i32, ptr %p monotonic
; CHECK-NEXT: call void @vkcc.fence
; CHECK-NEXT: ret void
define void @orderings(ptr %p) "vkcc-kernel" {
  atomicrmw add ptr %p, i32 1 monotonic
  store atomic i32 2, ptr %p release, align 4
  load atomic i32, ptr %p acquire, align 4
  ret void
}

; CHECK-LABEL: define void @floats
; CHECK: atomicrmw fadd ptr %p, float %x monotonic
; CHECK-NOT: atomicrmw
; CHECK: cmpxchg ptr %p, i32
; CHECK: load atomic i32, ptr %p
; CHECK: store atomic i32
define void @floats(ptr %p, float %x) "vkcc-kernel" {
  atomicrmw fadd ptr %p, float %x monotonic
  atomicrmw fmax ptr %p, float %x monotonic
  %old = load atomic float, ptr %p monotonic, align 4
  store atomic float %old, ptr %p monotonic, align 4
  ret void
}
