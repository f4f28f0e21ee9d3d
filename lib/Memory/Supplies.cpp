#include "Memory/Supplies.h"

#include "IR/ArgumentWords.h"
#include "IR/Builtins.h"
#include "IR/Rewrite.h"

#include <vkcc/abi.h>

namespace vkcc {
namespace {

static_assert(unsigned(detail::supply::heap) == unsigned(abi::Supply::heap) &&
              unsigned(detail::supply::grid) == unsigned(abi::Supply::grid));

/// The type `void *`.
uint32_t opaquePointer(abi::Reflection &Reflection) {
  std::vector<abi::Type> &Types = Reflection.types;
  const auto Find = [&](const abi::Type &Wanted) -> uint32_t {
    const auto Found = std::ranges::find(Types, Wanted.name, &abi::Type::name);
    return Found != Types.end() ? Found - Types.begin()
                                : (Types.push_back(Wanted), Types.size() - 1);
  };
  return Find({abi::TypeKind::pointer,
               "void *",
               8,
               8,
               Find({abi::TypeKind::bytes, "void", 1, 1, 0, 0, false, {}}),
               0,
               false,
               {}});
}

} // namespace

size_t addSuppliedParameter(Program &P, abi::Kernel &Info, abi::Supply Which) {
  constexpr std::array Names{"",       "heap",   "grid",    "scratch",
                             "shared", "tables", "buffers", "shadow"};
  const uint32_t Offset = alignTo(Info.arguments_size, 8);
  Info.parameters.push_back(
      {Names[size_t(Which)], opaquePointer(P.Reflection), Offset, abi::no_variable, Which});
  Info.pointers.emplace_back().offset = Offset;
  Info.arguments_size = Offset + 8;
  if (P.Opts.CheckBounds)
    Info.pointers.back().bounds = std::exchange(Info.arguments_size, Offset + 16);
  Info.spilled = VKCC_PUSH_ARGUMENTS + Info.arguments_size > VKCC_PUSH_LIMIT;
  return Info.pointers.size() - 1;
}

void addSuppliedParameters(Program &P) {
  StringMap<std::set<abi::Supply>> Needed;
  for (Function *Kernel : P.kernels())
    for (const CallInst *Call : callsOf(*Kernel, Builtin::Supplied))
      Needed[sourceName(*Kernel)].insert(constantOperand<abi::Supply>(*Call, 0));
  for (Function *Kernel : P.kernels())
    for (const abi::Supply Which : Needed.lookup(sourceName(*Kernel))) {
      const size_t Slot = addSuppliedParameter(P, P.info(*Kernel), Which);
      for (CallInst *Call : callsOf(*Kernel, Builtin::Supplied))
        if (IRBuilder<> B(Call); constantOperand<abi::Supply>(*Call, 0) == Which) {
          CallInst *Pointer =
              callBuiltin(B, Builtin::ArgumentPointer, B.getPtrTy(), {B.getInt32(Slot)});
          Pointer->addRetAttr(Attribute::getWithAlignment(B.getContext(), Align(16)));
          replaceAndErase(*Call, Pointer);
        }
    }
}

} // namespace vkcc
