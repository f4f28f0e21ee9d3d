// The routines that the compiler calls in place of instructions. The C library's functions are
// exported too, as __vkcc_ followed by their C name.
#pragma once

#include "Bits.h"

// NOLINTBEGIN(bugprone-reserved-identifier): these names belong to the implementation.
extern "C" {

// Correctly rounded on every device. These contain no operation that they themselves replace.
float __vkcc_exact_divf(float A, float B);
double __vkcc_exact_div(double A, double B);
float __vkcc_exact_sqrtf(float X);
double __vkcc_exact_sqrt(double X);
float __vkcc_exact_fmaf(float A, float B, float C);
double __vkcc_exact_fma(double A, double B, double C);
double __vkcc_exact_trunc(double X);
double __vkcc_exact_roundeven(double X);

// The common paths of those, and whether they give the right result. The driver inlines both, and
// does their shared work once.
float __vkcc_quick_divf(float A, float B);
unsigned __vkcc_sure_divf(float A, float B);
double __vkcc_quick_div(double A, double B);
unsigned __vkcc_sure_div(double A, double B);
float __vkcc_quick_sqrtf(float X);
unsigned __vkcc_sure_sqrtf(float X);
double __vkcc_quick_sqrt(double X);
unsigned __vkcc_sure_sqrt(double X);
/// The driver's fma is right if this holds of its operands and its result.
unsigned __vkcc_suits_fmaf(float X);

// Emulated float64, on bit patterns. A NaN result is quiet, but keeps no payload.
uint64_t __vkcc_f64_add(uint64_t A, uint64_t B);
uint64_t __vkcc_f64_mul(uint64_t A, uint64_t B);
uint64_t __vkcc_f64_div(uint64_t A, uint64_t B);
uint64_t __vkcc_f64_sqrt(uint64_t X);
uint64_t __vkcc_f64_fma(uint64_t A, uint64_t B, uint64_t C);
uint64_t __vkcc_f64_floor(uint64_t X);
uint64_t __vkcc_f64_ceil(uint64_t X);
uint64_t __vkcc_f64_trunc(uint64_t X);
uint64_t __vkcc_f64_roundeven(uint64_t X);
bool __vkcc_f64_lt(uint64_t A, uint64_t B);
bool __vkcc_f64_le(uint64_t A, uint64_t B);
bool __vkcc_f64_eq(uint64_t A, uint64_t B);
uint64_t __vkcc_f64_from_f32(uint32_t X);
uint32_t __vkcc_f64_to_f32(uint64_t X);
uint64_t __vkcc_f64_from_u64(uint64_t N);

/// B must not be zero.
uint64_t __vkcc_udiv64(uint64_t A, uint64_t B);

// 16-bit formats, in the low half of a word. An operand's high half may be anything.
float __vkcc_f16_to_f32(uint32_t X);
uint32_t __vkcc_f16_from_f32(float X);
uint32_t __vkcc_f16_from_f64(uint64_t X);
uint32_t __vkcc_bf16_from_f32(float X);
uint32_t __vkcc_bf16_from_f64(uint64_t X);

// Two halves in each word.
uint32_t __vkcc_f16x2_add(uint32_t A, uint32_t B);
uint32_t __vkcc_f16x2_mul(uint32_t A, uint32_t B);
uint32_t __vkcc_f16x2_fma(uint32_t A, uint32_t B, uint32_t C);

// The sum of the products of the four bytes in two words.
uint32_t __vkcc_dot4_signed(uint32_t A, uint32_t B);
uint32_t __vkcc_dot4_unsigned(uint32_t A, uint32_t B);
uint32_t __vkcc_dot4_mixed(uint32_t Signed, uint32_t Unsigned);
}
// NOLINTEND(bugprone-reserved-identifier)
