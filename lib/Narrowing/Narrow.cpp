#include "Narrowing/Narrow.h"

#include "Narrowing/Limits.h"
#include "Narrowing/MemberPointers.h"
#include "Narrowing/Steps.h"

#include <fmt/format.h>

namespace vkcc {
namespace {

using Kind = Shape::Kind;

void reflectLayout(Narrowing &N) {
  const std::vector<const Shape *> &Shapes = N.Table.Reflected;
  for (const auto [Info, Is] : zip(N.P.Reflection.types, Shapes)) {
    if (!N.narrowedIn(*Is))
      continue;
    Info.stored_size = N.Stored.size(*Is);
    // A union that narrows is converted as its largest member.
    if (Info.kind == abi::TypeKind::bytes && Is->Is == Kind::Record) {
      const Shape::Member &Largest = Is->Members.front();
      Info.kind = abi::TypeKind::record;
      Info.fields = {{Largest.Name, uint32_t(find(Shapes, Largest.Is) - Shapes.begin()), 0, 0}};
    }
    for (abi::Field &Field : Info.fields)
      if (Field.offset < Info.size)
        Field.stored_offset = N.Stored.start({Is, Field.offset});
      else
        Field.stored_offset = Info.stored_size;
  }
}

/// Why the runtime could not convert objects of this shape, or null.
const char *obstacleIn(const Shape &Is) {
  if (Is.Is == Kind::Union)
    return "is a union of different types";
  if (Is.Is == Kind::Record && Is.Members.back().Is->Size == 0)
    return "ends in an array of unknown length";
  return nullptr;
}

void checkParameters(Narrowing &N, Function &Kernel) {
  const std::vector<abi::Type> &Types = N.P.Reflection.types;
  abi::Kernel &Info = N.P.info(Kernel);
  for (const abi::Parameter &Parameter : Info.parameters) {
    const char *Noun = Parameter.variable == abi::no_variable ? "parameter" : "variable";
    SetVector<uint32_t> Reached;
    Reached.insert(Parameter.type);
    for (size_t Next = 0; Next != Reached.size(); ++Next) {
      const abi::Type &Ty = Types[Reached[Next]];
      const Shape &Is = *N.Table.Reflected[Reached[Next]];
      if (Ty.kind == abi::TypeKind::pointer || Ty.kind == abi::TypeKind::array)
        Reached.insert(Ty.element);
      for (const abi::Field &Field : Ty.fields)
        Reached.insert(Field.type);
      const Widths Which = N.narrowedIn(Is);
      if (const char *Obstacle = Which ? obstacleIn(Is) : nullptr)
        N.refuse(Kernel, Which,
                 fmt::format("{} '{}' reaches '{}', which {} and cannot be converted", Noun,
                             Parameter.name, Ty.name, Obstacle));
      else if (Which)
        N.changed(Kernel, Which,
                  fmt::format("'{}' in {} '{}' from {} to {} bytes", Ty.name, Noun, Parameter.name,
                              Ty.size, Ty.stored_size));
    }
  }
}

} // namespace

void narrow(Program &P) {
  const abi::Mode &Mode = P.Opts.Mode;
  const Widths Narrowed = (Mode.float64 == abi::Policy::narrow ? Float64 : NoWidths) |
                          (Mode.int64 == abi::Policy::narrow ? Int64 : NoWidths);
  if (!Narrowed)
    return;
  // IR that no front end made has only its types to go by.
  Shapes Unmarked;
  Narrowing N(P, P.Marked ? *P.Marked : Unmarked, Narrowed);
  if (P.Marked) {
    reflectLayout(N);
    narrowReflectedValues(N);
  }
  for (Function *Kernel : P.kernels()) {
    if (P.Marked)
      checkParameters(N, *Kernel);
    prepare(N, *Kernel);
    // Any kernel may load what another one stores.
    const MemberPointers Stored(N, *Kernel);
  }
  for (Function *Kernel : P.kernels()) {
    followCasts(N, *Kernel);
    narrowAddresses(N, *Kernel);
  }
  narrowVariables(N);
  for (Function *Kernel : P.kernels()) {
    if (Narrowed & Float64 && !N.Refused.contains(Kernel))
      narrowFloats(N, *Kernel);
    if (Narrowed & Int64 && !N.Refused.contains(Kernel))
      narrowIntegers(N, *Kernel);
  }
  refuseLookalikes(N);
  if (P.Diags.failed())
    return;
  for (Function *Kernel : P.kernels()) {
    for (CallInst *Mark : callsOf(*Kernel, Builtin::MarkUnsigned))
      replaceAndErase(*Mark, Mark->getArgOperand(0));
    removeDeadCode(*Kernel);
  }
  removeUnreached(P.M);
}

} // namespace vkcc
