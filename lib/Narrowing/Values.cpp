// The values that the reflection holds stay in the host's layout, but must fit once narrowed.
#include "Narrowing/Narrowing.h"

#include "llvm/Support/Endian.h"

namespace vkcc {
namespace {

/// Returns the family of the number if it does not fit.
Widths translateNumber(Narrowing &N, abi::TypeKind Kind, std::byte *Number) {
  const uint64_t Bits = support::endian::read64le(Number);
  if (Kind == abi::TypeKind::floating) {
    const auto Narrow = narrowConstant(APFloat(bit_cast<double>(Bits)), N.Table.NamesEpsilon);
    if (Narrow)
      support::endian::write64le(Number, bit_cast<uint64_t>(double(Narrow->convertToFloat())));
    return Narrow ? NoWidths : Float64;
  }
  const bool Unsigned = Kind == abi::TypeKind::unsigned_integer;
  const auto Narrow = narrowConstant(int64_t(Bits), Unsigned);
  N.HoldsUnsignedLimit |= Unsigned && int64_t(Bits) < 0;
  if (Narrow)
    support::endian::write64le(Number, Unsigned ? Lo_32(*Narrow) : *Narrow);
  return Narrow ? NoWidths : Int64;
}

Widths translate(Narrowing &N, uint32_t Index, abi::Bytes &Bytes, uint64_t At) {
  const std::vector<abi::Type> &Types = N.P.Reflection.types;
  const abi::Type &Ty = Types[Index];
  if (At >= Bytes.size() || !N.narrowedIn(*N.Table.Reflected[Index]))
    return NoWidths;
  if (N.Table.Reflected[Index]->isNumber()) {
    Bytes.resize(std::max<uint64_t>(Bytes.size(), At + Ty.size));
    return translateNumber(N, Ty.kind, &Bytes[At]);
  }
  Widths Misfits = NoWidths;
  for (const abi::Field &Field : Ty.fields)
    Misfits = Misfits | translate(N, Field.type, Bytes, At + Field.offset);
  if (Ty.kind == abi::TypeKind::array)
    for (const uint64_t End = At + Ty.size; At < std::min<uint64_t>(End, Bytes.size());
         At += Types[Ty.element].size)
      Misfits = Misfits | translate(N, Ty.element, Bytes, At);
  return Misfits;
}

} // namespace

void narrowReflectedValues(Narrowing &N) {
  abi::Reflection &Reflection = N.P.Reflection;
  for (Function *Kernel : N.P.kernels())
    for (const abi::Parameter &Parameter : N.P.info(*Kernel).parameters) {
      abi::Type &Ty = Reflection.types[Parameter.type];
      if (const Widths Misfits = translate(N, Ty.element, Ty.identity, 0))
        N.refuse(*Kernel, Misfits, "the identity of '" + Parameter.name + "' does not fit 32 bits");
      if (Parameter.variable == abi::no_variable)
        continue;
      abi::Variable &Variable = Reflection.variables[Parameter.variable];
      if (const Widths Misfits = translate(N, Variable.type, Variable.initial, 0))
        N.refuse(*Kernel, Misfits,
                 "the initial value of '" + Variable.name + "' does not fit 32 bits");
    }
}

} // namespace vkcc
