// The entry points of <complex>.
#include "Complex.h"

namespace vkcc::device {

namespace {

// Part by part, because LLVM copies a whole Complex<float> as a 64-bit integer.
template <class T> Complex<T> load(const Complex<T> *Z) { return {Z->Re, Z->Im}; }

template <class T> void store(Complex<T> *To, Complex<T> Z) {
  To->Re = Z.Re;
  To->Im = Z.Im;
}

} // namespace

// As in a kernel's own code, complex arguments come by pointer, and a complex result leaves through
// the first argument.
// NOLINTBEGIN(bugprone-macro-parentheses): T is a type.
#define VKCC_REAL_OF(T, Symbol, Name)                                                              \
  extern "C" T Symbol(const Complex<T> *Z) { return Name(load(Z)); }
#define VKCC_UNARY(T, Symbol, Name)                                                                \
  extern "C" void Symbol(Complex<T> *Result, const Complex<T> *Z) { store(Result, Name(load(Z))); }
#define VKCC_BINARY(T, Symbol, Name)                                                               \
  extern "C" void Symbol(Complex<T> *Result, const Complex<T> *Z, const Complex<T> *W) {           \
    store(Result, Name(load(Z), load(W)));                                                         \
  }
#define VKCC_OPERATOR(T, Symbol, Name)                                                             \
  extern "C" void Symbol(Complex<T> *Result, T A, T B, T C, T D) {                                 \
    store(Result, Name<T>({A, B}, {C, D}));                                                        \
  }
// NOLINTEND(bugprone-macro-parentheses)
#define VKCC_EXPORT(Kind, Name)                                                                    \
  Kind(float, __vkcc_##Name##f, Name) Kind(double, __vkcc_##Name, Name)

VKCC_EXPORT(VKCC_REAL_OF, cabs)
VKCC_EXPORT(VKCC_REAL_OF, carg)
VKCC_EXPORT(VKCC_UNARY, conj)
VKCC_EXPORT(VKCC_UNARY, cproj)
VKCC_EXPORT(VKCC_UNARY, csqrt)
VKCC_EXPORT(VKCC_UNARY, cexp)
VKCC_EXPORT(VKCC_UNARY, clog)
VKCC_EXPORT(VKCC_UNARY, csin)
VKCC_EXPORT(VKCC_UNARY, ccos)
VKCC_EXPORT(VKCC_UNARY, ctan)
VKCC_EXPORT(VKCC_UNARY, csinh)
VKCC_EXPORT(VKCC_UNARY, ccosh)
VKCC_EXPORT(VKCC_UNARY, ctanh)
VKCC_EXPORT(VKCC_UNARY, casin)
VKCC_EXPORT(VKCC_UNARY, cacos)
VKCC_EXPORT(VKCC_UNARY, catan)
VKCC_EXPORT(VKCC_UNARY, casinh)
VKCC_EXPORT(VKCC_UNARY, cacosh)
VKCC_EXPORT(VKCC_UNARY, catanh)
VKCC_EXPORT(VKCC_BINARY, cpow)

VKCC_OPERATOR(float, __vkcc___mulsc3, multiply)
VKCC_OPERATOR(double, __vkcc___muldc3, multiply)
VKCC_OPERATOR(float, __vkcc___divsc3, divide)
VKCC_OPERATOR(double, __vkcc___divdc3, divide)

} // namespace vkcc::device
