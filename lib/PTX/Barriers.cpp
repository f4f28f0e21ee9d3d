#include "PTX/Barriers.h"

#include "IR/Builtins.h"
#include "IR/Rewrite.h"
#include "PTX/Instructions.h"

namespace vkcc::ptx {
namespace {

using detail::order;

constexpr unsigned PhaseBit = 11;
constexpr unsigned Phase = 1U << PhaseBit;
/// The count of a barrier whose own did not fit. The kernel has failed, and every wait ends.
constexpr unsigned Broken = 1U << 30;

void fence(IRBuilderBase &B, order Order) {
  callBuiltin(B, Builtin::Fence, B.getVoidTy(),
              {B.getInt32(unsigned(Order)), B.getInt32(unsigned(detail::scope::work_group))});
}

Value *countAt(IRBuilderBase &B, Value *At) { return B.CreateConstGEP1_32(B.getInt32Ty(), At, 1); }

Value *update(IRBuilderBase &B, AtomicRMWInst::BinOp How, Value *At, Value *Operand) {
  return B.CreateAtomicRMW(How, At, Operand, Align(4), AtomicOrdering::Monotonic);
}

Value *load(IRBuilderBase &B, Value *At) {
  LoadInst *Word = B.CreateAlignedLoad(B.getInt32Ty(), At, Align(4));
  Word->setAtomic(AtomicOrdering::Monotonic);
  return Word;
}

void initialize(Machine &M, Value *At, Value *Count) {
  IRBuilderBase &B = M.B;
  Value *Fits = B.CreateICmpULT(Count, B.getInt32(Phase));
  B.CreateAlignedStore(Count, At, Align(8));
  B.CreateAlignedStore(B.CreateSelect(Fits, Count, B.getInt32(Broken)), countAt(B, At), Align(4));
  callBuiltin(
      B, Builtin::Check, B.getVoidTy(),
      {Fits, B.CreateGlobalString("an 'mbarrier' counts at most 2047 arrivals in a phase; let "
                                  "each thread arrive once")});
}

void lowerArrival(Machine &M, const Statement &S, Words &W, bool Drops, bool InShared) {
  const bool Expects = !W.take({"expect_tx"}).empty();
  W.take({"noComplete"});
  if (!M.hasOperands(S, 2 + Expects, 3))
    return;
  IRBuilderBase &B = M.B;
  Value *At = M.address(S.Operands[1], InShared);
  Value *Given = S.Operands.size() == 3 ? M.read(S.Operands[2], Kind::U32) : B.getInt32(1);
  Value *Count = Expects ? B.getInt32(1) : Given;
  if (Drops)
    update(B, AtomicRMWInst::Sub, countAt(B, At), Count);
  M.write(S.Operands[0], arrive(M, At, Count, Expects ? Given : B.getInt32(0)), Kind::B32);
}

/// The last operand of `try_wait` is how long it may sleep, and it never does.
void lowerTest(Machine &M, const Statement &S, Words &W, bool InShared) {
  const bool ByParity = !W.take({"parity"}).empty();
  if (!M.hasOperands(S, 3, 4))
    return;
  IRBuilderBase &B = M.B;
  Value *At = M.address(S.Operands[1], InShared);
  Value *Awaited = B.CreateShl(M.read(S.Operands[2], Kind::U32), ByParity ? PhaseBit : 0);
  Value *Now = load(B, At);
  Value *Ended = B.CreateIsNotNull(B.CreateAnd(B.CreateXor(Now, Awaited), Phase));
  Ended = B.CreateOr(Ended, B.CreateICmpSGE(load(B, countAt(B, At)), B.getInt32(Phase)));
  fence(B, order::acquire);
  M.write(S.Operands[0], callBuiltin(B, Builtin::Yield, B.getInt1Ty(), {Ended, Now}), Kind::Pred);
}

} // namespace

Value *arrive(Machine &M, Value *At, Value *Count, Value *AwaitedBytes) {
  IRBuilderBase &B = M.B;
  fence(B, order::release);
  Value *Change = B.CreateSub(B.CreateShl(AwaitedBytes, PhaseBit + 1), Count);
  Value *Token = update(B, AtomicRMWInst::Add, At, Change);
  buildIf(B, B.CreateIsNull(B.CreateAnd(B.CreateAdd(Token, Change), ~Phase)), [&] {
    fence(B, order::acq_rel);
    update(B, AtomicRMWInst::Xor, At, B.CreateOr(load(B, countAt(B, At)), Phase));
  });
  return Token;
}

void completeCopy(Machine &M, Value *At, Value *Bytes) {
  arrive(M, At, M.B.getInt32(0), M.B.CreateNeg(Bytes));
}

/// A cluster is one block, so all scopes and spaces are the block's.
void lowerBarrier(Machine &M, const Statement &S, Words &W) {
  const bool InShared = !W.take({"shared", "shared::cta", "shared::cluster"}).empty();
  W.take({"release", "acquire", "relaxed"}), W.take({"cta", "cluster"});
  const StringRef What = W.take({"init", "inval", "arrive", "arrive_drop", "test_wait", "try_wait",
                                 "expect_tx", "complete_tx", "pending_count"});
  if (What.empty() || W.take({"b64"}).empty())
    return M.unsupported(S);
  M.refuseNarrowing(S);
  if (What.starts_with("arrive"))
    return lowerArrival(M, S, W, What == "arrive_drop", InShared);
  if (What.ends_with("wait"))
    return lowerTest(M, S, W, InShared);
  if (const size_t Count = What == "inval" ? 1 : 2; !M.hasOperands(S, Count, Count) || Count == 1)
    return;
  IRBuilderBase &B = M.B;
  Value *Given = M.read(S.Operands[1], Kind::U32);
  if (What == "pending_count")
    return M.write(S.Operands[0], B.CreateAnd(Given, Phase - 1), Kind::U32);
  Value *At = M.address(S.Operands[0], InShared);
  if (What == "init")
    initialize(M, At, Given);
  else
    completeCopy(M, At, What == "complete_tx" ? Given : B.CreateNeg(Given));
}

} // namespace vkcc::ptx
