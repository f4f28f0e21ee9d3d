; RUN: vkcc-opt --steps=expand-operations %s | FileCheck %s
; RUN: vkcc-opt --steps=expand-operations --float64=emulate %s | FileCheck %s --check-prefix=EMULATED

; A product is fused with a sum only where both allow it.
; CHECK-LABEL: define float @contraction
; CHECK: %strict = fmul float %x, %y
; CHECK: %sum = fadd contract float %strict, %z
; CHECK: @vkcc.native_mad{{.*}}(float %x, float %z, float %sum)
define float @contraction(float %x, float %y, float %z) "vkcc-kernel" {
  %strict = fmul float %x, %y
  %sum = fadd contract float %strict, %z
  %loose = fmul contract float %x, %z
  %fused = fadd contract float %loose, %sum
  ret float %fused
}

; Division comes from the library, unless the flags allow an approximation.
; CHECK-LABEL: define float @exact
; CHECK-NEXT: call float @__vkcc_exact_divf(float %x, float %y)
define float @exact(float %x, float %y) "vkcc-kernel" {
  %quotient = fdiv float %x, %y
  ret float %quotient
}

; CHECK-LABEL: define float @approximate
; CHECK-NEXT: @vkcc.native_divide{{.*}}(float %x, float %y)
; CHECK-NEXT: ret float
define float @approximate(float %x, float %y) "vkcc-kernel" {
  %quotient = fdiv afn float %x, %y
  ret float %quotient
}

; CHECK-LABEL: define double @wide
; CHECK-NEXT: fadd double
; EMULATED-LABEL: define double @wide
; EMULATED-NOT: fadd
; EMULATED: call {{.*}}@__vkcc_f64_add
define double @wide(double %x, double %y) "vkcc-kernel" {
  %sum = fadd double %x, %y
  ret double %sum
}
