// The matrices of a device's matrix units. In the source each is a word, which LLVM's optimiser
// moves about like any other. Later it has an opaque type that tells its kind.
#pragma once

#include "Support/LLVM.h"

#include <vkcc/detail/builtins.hpp>

namespace vkcc {

/// The parts of the word that `detail::matrix_kind` makes.
struct MatrixKind {
  explicit MatrixKind(unsigned Word) : Word(Word) {}
  explicit MatrixKind(const Type &Ty) : Word(cast<TargetExtType>(Ty).getIntParameter(0)) {}

  unsigned rows() const { return Word >> 24; }
  unsigned columns() const { return Word >> 16 & 255; }
  detail::matrix_part part() const { return detail::matrix_part(Word >> 8 & 255); }
  detail::matrix_element element() const { return detail::matrix_element(Word & 255); }
  unsigned elementBits() const { return std::array{16, 16, 32, 8, 8, 32}.at(Word & 255); }
  StringRef elementName() const {
    return std::array{"f16", "bf16", "f32", "s8", "u8", "s32"}.at(Word & 255);
  }

  /// LLVM lets local variables have a type whose name starts like this.
  Type *type(LLVMContext &Context) const {
    return TargetExtType::get(Context, "spirv.Matrix", {}, {Word});
  }

  unsigned Word;
};

inline bool isMatrix(const Type *Ty) { return Ty->isTargetExtTy(); }

} // namespace vkcc
