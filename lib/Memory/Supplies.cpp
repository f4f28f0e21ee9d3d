#include "Memory/Supplies.h"

#include "IR/ArgumentWords.h"
#include "IR/Builtins.h"
#include "IR/Rewrite.h"
#include "Memory/Regions.h"

#include <vkcc/abi.h>

namespace vkcc {
namespace {

static_assert(unsigned(detail::supply::heap) == unsigned(abi::Supply::heap) &&
              unsigned(detail::supply::grid) == unsigned(abi::Supply::grid));

/// The driver has refused 18 KiB.
constexpr uint64_t MostLocalBytes = 16 * 1024;

/// This invocation's position among those of its dispatch.
Value *indexInDispatch(Program &P, IRBuilderBase &B, const Function &Kernel) {
  Value *Index = groupInDispatch(B);
  for (const auto [Axis, Fixed] : enumerate(P.info(Kernel).workgroup))
    Index = B.CreateMul(Index, Fixed != 0 ? B.getInt32(Fixed)
                                          : specConstant(B, VKCC_SPEC_WORKGROUP_X + Axis, 1));
  return B.CreateAdd(Index, callBuiltin(B, Builtin::LocalIndex, B.getInt32Ty()));
}

void moveLocals(Program &P, Function &Kernel) {
  const auto SizeOf = [&](const AllocaInst *Local) -> uint64_t {
    return *Local->getAllocationSize(P.M.getDataLayout());
  };
  std::multimap<uint64_t, AllocaInst *, std::greater<>> BySize;
  uint64_t Left = 0;
  for (AllocaInst *Local : collect<AllocaInst>(Kernel)) {
    BySize.emplace(SizeOf(Local), Local);
    Left = SaturatingAdd(Left, SizeOf(Local));
  }
  // Too much is refused later.
  if (Left <= MostLocalBytes || Left > MaxPrivateBytes)
    return;

  SmallVector<std::pair<AllocaInst *, uint64_t>> Moved;
  uint64_t Size = 0;
  Align Aligned(16);
  for (auto Next = BySize.begin(); Left > MostLocalBytes; Left -= Next++->first) {
    Aligned = std::max(Aligned, Next->second->getAlign());
    Size = Moved.emplace_back(Next->second, alignTo(Size, Aligned)).second + Next->first;
  }
  Size = P.info(Kernel).scratch_size = alignTo(Size, Aligned);

  IRBuilder<> B(&*Kernel.getEntryBlock().getFirstNonPHIOrDbgOrAlloca());
  Value *All = suppliedPointer(B, abi::Supply::scratch);
  Value *Own = B.CreateInBoundsGEP(ArrayType::get(B.getInt8Ty(), Size), All,
                                   B.CreateZExt(indexInDispatch(P, B, Kernel), B.getInt64Ty()));
  for (const auto &[Local, Offset] : Moved)
    replaceAndErase(*Local, B.CreateInBoundsPtrAdd(Own, B.getInt64(Offset)));
}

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

void moveLargeLocals(Program &P) {
  // A check of bounds must still know each variable.
  if (!P.Opts.CheckBounds)
    for (Function *Kernel : P.kernels())
      moveLocals(P, *Kernel);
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
