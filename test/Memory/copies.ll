; RUN: vkcc-opt --steps=expand-copies %s | FileCheck %s --implicit-check-not='call void @llvm.mem'

; CHECK-LABEL: define void @aligned
; CHECK-COUNT-2: store i32
; CHECK-NOT: {{br |store i32}}
; CHECK: store i16
; CHECK-NEXT: ret void
define void @aligned(ptr %to, ptr %from) "vkcc-kernel" {
  call void @llvm.memcpy.p0.p0.i64(ptr align 4 %to, ptr align 4 %from, i64 10, i1 false)
  ret void
}

; The two may overlap, so every load comes before the first store.
; CHECK-LABEL: define void @overlapping
; CHECK-NOT: store
; CHECK-COUNT-3: load i32
; CHECK-COUNT-3: store i32
define void @overlapping(ptr %to, ptr %from) "vkcc-kernel" {
  call void @llvm.memmove.p0.p0.i64(ptr align 4 %to, ptr align 4 %from, i64 12, i1 false)
  ret void
}

; CHECK-LABEL: define void @long
; CHECK: phi i32
; CHECK: store i32
; CHECK-NOT: store
; CHECK: ret void
define void @long(ptr %to) "vkcc-kernel" {
  call void @llvm.memset.p0.i64(ptr align 4 %to, i8 0, i64 1000000, i1 false)
  ret void
}
