#include "Memory/Tables.h"

#include "IR/ArgumentWords.h"
#include "IR/Rewrite.h"
#include "Support/Kernels.h"

#include "llvm/Analysis/ConstantFolding.h"

namespace vkcc {
namespace {

constexpr uint64_t MostBytesInCode = 1024;
/// The module holds them as text.
constexpr uint64_t MostBytesInBuffer = 16 << 20;

bool isUsedOnlyByKernels(const GlobalVariable &Table) {
  return !Table.use_empty() && all_of(Table.users(), [](const User *By) {
    return isa<Instruction>(By) && isKernel(*cast<Instruction>(By)->getFunction());
  });
}

std::optional<abi::Bytes> contentsOf(GlobalVariable &Table, uint64_t Size) {
  abi::Bytes Contents(Size);
  for (const auto [Offset, Byte] : enumerate(Contents)) {
    const Constant *Read =
        ConstantFoldLoadFromConst(Table.getInitializer(), Type::getInt8Ty(Table.getContext()),
                                  APInt(64, Offset), Table.getDataLayout());
    if (const auto *Known = dyn_cast_or_null<ConstantInt>(Read))
      Byte = std::byte(Known->getZExtValue());
    else if (!isa_and_nonnull<UndefValue>(Read))
      return std::nullopt;
  }
  return Contents;
}

} // namespace

void moveLargeTables(Program &P) {
  // A check of bounds must still know each table.
  if (P.Opts.CheckBounds)
    return;
  for (Function *Kernel : P.kernels())
    expandConstantExpressions(*Kernel);
  abi::Bytes &All = P.Reflection.tables;
  for (GlobalVariable &Table : P.M.globals()) {
    const uint64_t Size = sizeOf(P.M, Table.getValueType());
    Table.removeDeadConstantUsers();
    if (spaceOf(Table) != Space::Constant || !Table.hasInitializer() || Size <= MostBytesInCode ||
        !isUsedOnlyByKernels(Table))
      continue;
    if (Size > MostBytesInBuffer)
      return P.Diags.error(*cast<Instruction>(Table.user_back()),
                           "a constant table takes " + Twine(Size) + " bytes, past the limit of " +
                               Twine(MostBytesInBuffer >> 20) + " MiB; keep the data in a buffer");
    const std::optional<abi::Bytes> Contents = contentsOf(Table, Size);
    if (!Contents)
      continue;
    const uint64_t Offset = alignTo(All.size(), std::max(Align(16), Table.getAlign().valueOrOne()));
    All.resize(Offset);
    append_range(All, *Contents);
    DenseMap<Function *, Value *> Starts;
    for (Use &Each : make_early_inc_range(Table.uses())) {
      Function &Kernel = *cast<Instruction>(Each.getUser())->getFunction();
      Value *&Start = Starts[&Kernel];
      if (IRBuilder<> B(&*Kernel.getEntryBlock().getFirstNonPHIOrDbgOrAlloca()); !Start)
        Start = B.CreateInBoundsPtrAdd(suppliedPointer(B, abi::Supply::tables), B.getInt64(Offset));
      Each = Start;
    }
  }
}

} // namespace vkcc
