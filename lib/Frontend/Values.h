// The bytes that constants of the source have in memory.
#pragma once

#include "Frontend/Unit.h"

namespace vkcc {

/// `Function` if all the addresses in a value are those of functions.
enum class ValueProblem : uint8_t { None, NotConstant, Address, Function };

struct ConstantBytes {
  /// In the host's layout. It may stop short where only zeros follow.
  abi::Bytes Bytes;
  ValueProblem Problem = ValueProblem::None;
};

ConstantBytes bytesOf(const clang::ASTContext &AST, const clang::APValue &Value,
                      clang::QualType Ty);

/// What a variable with static storage starts with. A default constructor need not be constexpr, if
/// it does no more than give constants to members.
ConstantBytes initialBytes(const clang::VarDecl &Variable);

} // namespace vkcc
