#include "Control/WrapCounters.h"

#include "IR/Access.h"
#include "IR/Rewrite.h"
#include "IR/Versions.h"

#include "llvm/Transforms/Utils/LowerAtomic.h"

#include <vkcc/detail/builtins.hpp>

namespace vkcc {
namespace {

constexpr uint32_t MaxProgress = 1 << 14;

AtomicRMWInst::BinOp operationOf(const Instruction &Update) {
  return constantOperand<AtomicRMWInst::BinOp>(cast<CallInst>(Update), Access::NumOperands);
}

bool isWrappingCounter(const Instruction &I) {
  return builtinOf(&I) == Builtin::Update && wrapsRound(operationOf(I));
}

class Counter {
public:
  explicit Counter(CallInst &Update)
      : B(&Update), Where(Access::of(Update)), Word(B.getInt32Ty()),
        Limit(Update.getArgOperand(Access::NumOperands + 1)),
        Up(operationOf(Update) == AtomicRMWInst::UIncWrap) {}

  /// These two return the value before this lane's step.
  Value *alone() { return advance(B.getInt32(1)); }

  Value *together() {
    Value *Alike = B.getTrue();
    for (Value *Part : {Where.Low, Where.High, Where.Index, Limit})
      if (!isa<Constant>(Part))
        Alike = B.CreateAnd(Alike, B.CreateICmpEQ(Part, first(Part)));
    Value *All = callBuiltin(B, Builtin::SubgroupAll, B.getInt1Ty(), {Alike});
    AllocaInst *Seen = createLocal(*B.GetInsertBlock()->getParent(), Word);
    B.CreateStore(B.getInt32(0), Seen);
    buildIf(B, All, [&] {
      Value *Steps = lanes(detail::scan::reduce), *Earlier = lanes(detail::scan::exclusive);
      Value *Leads = B.CreateIsNull(Earlier);
      buildIf(B, Leads, [&] { B.CreateStore(advance(Steps), Seen); });
      Value *Start = first(B.CreateLoad(Word, Seen));
      B.CreateStore(B.CreateSelect(Leads, Start, after(Start, Earlier)), Seen);
    });
    buildIf(B, B.CreateNot(All), [&] { B.CreateStore(alone(), Seen); });
    return B.CreateLoad(Word, Seen);
  }

private:
  Value *first(Value *V) { return callBuiltin(B, Builtin::SubgroupFirst, Word, {V}); }

  Value *lanes(detail::scan Which) {
    return callBuiltin(
        B, Builtin::SubgroupScan, Word,
        {B.getInt32(unsigned(detail::op::add)), B.getInt32(unsigned(Which)), B.getInt32(1)});
  }

  /// The value that one or more steps make of `Old`. Counting down is counting up from the limit.
  Value *after(Value *Old, Value *Steps) {
    if (Steps == B.getInt32(1))
      return buildAtomicRMWValue(Up ? AtomicRMWInst::UIncWrap : AtomicRMWInst::UDecWrap, B, Old,
                                 Limit);
    const auto Mirrored = [&](Value *V) { return Up ? V : B.CreateSub(Limit, V); };
    Value *Start = B.CreateSelect(B.CreateICmpUGT(Old, Limit), Limit, Mirrored(Old));
    Value *Room = B.CreateSub(Limit, Start);
    // A period that is longer than the steps makes no difference.
    Value *Period = B.CreateAdd(atMost(Limit, 4 * MaxProgress), B.getInt32(1));
    Value *Wrapped = B.CreateURem(B.CreateAdd(Steps, B.CreateNot(Room)), Period);
    return Mirrored(
        B.CreateSelect(B.CreateICmpUGT(Steps, Room), Wrapped, B.CreateAdd(Start, Steps)));
  }

  Value *atMost(Value *V, uint32_t Most) {
    return B.CreateBinaryIntrinsic(Intrinsic::umin, V, B.getInt32(Most));
  }

  /// Where the counter may be at the next try: up to twice as far on as it came from `Last`. A
  /// short period hides whole turns, so failures widen the choice too. If the counter stood still,
  /// the guess is `Seen` itself, so some lane always succeeds.
  Value *guess(Value *Last, Value *Seen, Value *Steps, Value *Failures) {
    const auto [From, To] = Up ? std::pair(Last, Seen) : std::pair(Seen, Last);
    Value *Turn =
        B.CreateSelect(B.CreateICmpULT(To, From), B.CreateAdd(Limit, B.getInt32(1)), B.getInt32(0));
    Value *Progress = atMost(B.CreateAdd(B.CreateSub(To, From), Turn), MaxProgress);
    Value *Choices = B.CreateAdd(B.CreateUDiv(B.CreateShl(Progress, 1), Steps), B.getInt32(1));
    Choices = B.CreateSelect(B.CreateIsNull(Progress), Choices,
                             B.CreateBinaryIntrinsic(Intrinsic::umax, Choices, Failures));
    Value *Random = Seen;
    for (const unsigned Axis : {0, 1})
      Random = B.CreateMul(B.CreateXor(Random, callBuiltin(B, Builtin::DispatchInvocation, Word,
                                                           {B.getInt32(Axis)})),
                           B.getInt32(0x9e3779b9));
    Value *Ahead = B.CreateLShr(B.CreateMul(B.CreateLShr(Random, 16), Choices), 16);
    return B.CreateSelect(B.CreateIsNull(Ahead), Seen, after(Seen, B.CreateMul(Ahead, Steps)));
  }

  Value *advance(Value *Steps) {
    Value *Initial = Where.call(B, Builtin::AtomicLoad, Word);
    const auto Try = [&](Value *Old) {
      return Where.call(B, Builtin::Exchange, Word, {Old, after(Old, Steps)});
    };
    // A trip to shared memory is shorter than a guess.
    if (Where.isIn(Space::Shared) || Where.isIn(Space::DynamicShared))
      return buildDoWhile(B, Initial, [&](Value *Old) {
        Value *Seen = Try(Old);
        return std::pair(Seen, B.CreateICmpNE(Seen, Old));
      });
    Function &Kernel = *B.GetInsertBlock()->getParent();
    AllocaInst *Last = createLocal(Kernel, Word), *Tries = createLocal(Kernel, Word);
    B.CreateStore(Initial, Last);
    B.CreateStore(B.getInt32(0), Tries);
    buildDoWhile(B, Initial, [&](Value *Old) {
      Value *Seen = Try(Old);
      Value *Failures = atMost(B.CreateAdd(B.CreateLoad(Word, Tries), B.getInt32(1)), 16);
      Value *Next = guess(B.CreateLoad(Word, Last), Seen, Steps, Failures);
      B.CreateStore(Failures, Tries);
      B.CreateStore(Seen, Last);
      return std::pair(Next, B.CreateICmpNE(Seen, Old));
    });
    return B.CreateLoad(Word, Last);
  }

  IRBuilder<> B;
  Access Where;
  Type *Word;
  Value *Limit;
  bool Up;
};

} // namespace

bool hasWrappingCounters(const Function &Kernel) {
  return any_of(instructions(Kernel), isWrappingCounter);
}

void lowerWrappingCounters(Program &P) {
  for (Function *Kernel : P.kernels()) {
    if (!hasWrappingCounters(*Kernel))
      continue;
    for (CallInst *Call : collectBackwards<CallInst>(*Kernel))
      if (isWrappingCounter(*Call))
        replaceAndErase(*Call, hasTrait(*Kernel, Trait::NativeWarps) ? Counter(*Call).together()
                                                                     : Counter(*Call).alone());
    promoteLocals(*Kernel);
  }
}

} // namespace vkcc
