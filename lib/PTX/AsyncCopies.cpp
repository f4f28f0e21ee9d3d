// `cp.async`. Each copy is made at once, so there is nothing to wait for.
#include "IR/Rewrite.h"
#include "PTX/Barriers.h"
#include "PTX/Instructions.h"

namespace vkcc::ptx {
namespace {

void lowerSmallCopy(Machine &M, const Statement &S, Words &W) {
  if (W.take({"ca", "cg"}).empty() || W.takeSpace() != "shared" || W.takeSpace() != "global")
    return M.unsupported(S);
  const unsigned Policies = W.takeCacheHints();
  if (!M.hasOperands(S, 3 + Policies, 4 + Policies))
    return;
  IRBuilderBase &B = M.B;
  Value *To = M.address(S.Operands[0], /*InShared=*/true);
  Value *From = M.address(S.Operands[1], /*InShared=*/false);
  Value *Size = M.read(S.Operands[2], Kind::U32);
  const auto *Known = dyn_cast<ConstantInt>(Size);
  if (Known && !is_contained({4UL, 8UL, 16UL}, Known->getZExtValue()))
    return M.fail("'cp.async' copies 4, 8 or 16 bytes");
  const Align Aligned(Known ? Known->getZExtValue() : 4);
  if (S.Operands.size() == 3 + Policies) {
    B.CreateMemCpy(To, Aligned, From, Aligned, Size);
    return;
  }
  // Either how many bytes there are to read, or whether to read none. Zeros fill the rest.
  Value *Given = M.readAsItIs(S.Operands[3]);
  Value *Read = Given->getType()->isIntegerTy(1) ? B.CreateSelect(Given, B.getInt32(0), Size)
                                                 : M.read(S.Operands[3], Kind::U32);
  buildIf(B, B.CreateICmpEQ(Read, Size), [&] { B.CreateMemCpy(To, Aligned, From, Aligned, Size); });
  buildIf(B, B.CreateICmpNE(Read, Size), [&] {
    B.CreateMemSet(To, B.getInt8(0), Size, Aligned);
    B.CreateMemCpy(To, Aligned, From, Aligned, Read);
  });
}

void lowerBulkCopy(Machine &M, const Statement &S, Words &W) {
  const StringRef To = W.takeSpace();
  const StringRef From = W.takeSpace();
  const bool Signals = To == "shared";
  if (W.take({Signals ? "mbarrier::complete_tx::bytes" : "bulk_group"}).empty() || From.empty())
    return M.unsupported(S);
  if (const size_t Count = 3 + Signals + W.takeCacheHints(); !M.hasOperands(S, Count, Count))
    return;
  Value *Target = M.address(S.Operands[0], Signals);
  Value *Source = M.address(S.Operands[1], From == "shared");
  Value *Size = M.read(S.Operands[2], Kind::U32);
  M.B.CreateMemCpy(Target, Align(16), Source, Align(16), M.B.CreateAnd(Size, ~15U));
  if (Signals)
    completeCopy(M, M.address(S.Operands[3], /*InShared=*/true), Size);
}

/// Without `noinc` it adds the arrival that it then makes.
void lowerArrivalAfterCopies(Machine &M, const Statement &S, Words &W) {
  const bool InShared = W.takeSpace() == "shared";
  const bool Counts = !W.take({"noinc"}).empty();
  if (W.take({"arrive"}).empty() || W.take({"b64"}).empty())
    M.unsupported(S);
  else if (M.hasOperands(S, 1, 1) && Counts)
    arrive(M, M.address(S.Operands[0], InShared), M.B.getInt32(1), M.B.getInt32(0));
}

} // namespace

void lowerAsyncCopy(Machine &M, const Statement &S, Words &W) {
  if (W.take({"async"}).empty())
    return M.unsupported(S);
  const bool Bulk = !W.take({"bulk"}).empty();
  if (!W.take({"commit_group", "wait_group", "wait_all"}).empty()) {
    W.take({"read"});
    return;
  }
  M.refuseNarrowing(S);
  if (Bulk)
    lowerBulkCopy(M, S, W);
  else if (!W.take({"mbarrier"}).empty())
    lowerArrivalAfterCopies(M, S, W);
  else
    lowerSmallCopy(M, S, W);
}

} // namespace vkcc::ptx
