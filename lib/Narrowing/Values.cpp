// The values that the reflection holds stay in the host's layout, but must fit once narrowed.
#include "Narrowing/Limits.h"
#include "Narrowing/Steps.h"

#include "llvm/Support/Endian.h"

#include <cfloat>
#include <cmath>

namespace vkcc {
namespace {

/// Returns the family of the number if it does not fit.
Widths checkNumber(Narrowing &N, const Function &Kernel, abi::TypeKind Kind, std::byte *Number) {
  const uint64_t Bits = support::endian::read64le(Number);
  if (Kind != abi::TypeKind::floating)
    return storeConstant(N, Kernel, Bits, Kind == abi::TypeKind::unsigned_integer) ? NoWidths
                                                                                   : Int64;
  auto Real = bit_cast<double>(Bits);
  // The host sees the true limit. An earlier kernel with this value has put it there already.
  if (std::abs(Real) == NarrowedMax || std::abs(Real) == DBL_MAX) {
    support::endian::write64le(Number, bit_cast<uint64_t>(std::copysign(DBL_MAX, Real)));
    Real = NarrowedMax;
  }
  noteConstant(N, Kernel, Real);
  return narrowConstant(APFloat(Real)) ? NoWidths : Float64;
}

Widths check(Narrowing &N, const Function &Kernel, uint32_t Index, abi::Bytes &Bytes, uint64_t At) {
  const std::vector<abi::Type> &Types = N.P.Reflection.types;
  const abi::Type &Ty = Types[Index];
  if (At >= Bytes.size() || !N.narrowedIn(*N.Table.Reflected[Index]))
    return NoWidths;
  if (N.Table.Reflected[Index]->isNumber()) {
    Bytes.resize(std::max<uint64_t>(Bytes.size(), At + Ty.size));
    return checkNumber(N, Kernel, Ty.kind, &Bytes[At]);
  }
  Widths Misfits = NoWidths;
  for (const abi::Field &Field : Ty.fields)
    Misfits = Misfits | check(N, Kernel, Field.type, Bytes, At + Field.offset);
  if (Ty.kind == abi::TypeKind::array)
    for (const uint64_t End = At + Ty.size; At < std::min<uint64_t>(End, Bytes.size());
         At += Types[Ty.element].size)
      Misfits = Misfits | check(N, Kernel, Ty.element, Bytes, At);
  return Misfits;
}

} // namespace

void narrowReflectedValues(Narrowing &N) {
  abi::Reflection &Reflection = N.P.Reflection;
  for (Function *Kernel : N.P.kernels())
    for (const abi::Parameter &Parameter : N.P.info(*Kernel).parameters) {
      abi::Type &Ty = Reflection.types[Parameter.type];
      if (const Widths Misfits = check(N, *Kernel, Ty.element, Ty.identity, 0))
        N.refuse(*Kernel, Misfits, "the identity of '" + Parameter.name + "' does not fit 32 bits");
      if (Parameter.variable == abi::no_variable)
        continue;
      abi::Variable &Variable = Reflection.variables[Parameter.variable];
      if (const Widths Misfits = check(N, *Kernel, Variable.type, Variable.initial, 0))
        N.refuse(*Kernel, Misfits,
                 "the initial value of '" + Variable.name + "' does not fit 32 bits");
    }
}

} // namespace vkcc
