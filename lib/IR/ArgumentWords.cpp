#include "IR/ArgumentWords.h"

#include "IR/Rewrite.h"

#include <vkcc/abi.h>

namespace vkcc {

Value *pushWord(IRBuilderBase &B, unsigned Offset) {
  return callBuiltin(B, Builtin::Push, B.getInt32Ty(), {B.getInt32(Offset)});
}

Value *argumentWord(Program &P, IRBuilderBase &B, unsigned Offset) {
  const abi::Kernel &Info = P.info(*B.GetInsertBlock()->getParent());
  Value *Passed = nullptr;
  if (Info.spilled) {
    Passed =
        wordOfSlot(P, B, SpillSlot, B.getInt32(Offset / 4)).call(B, Builtin::Load, B.getInt32Ty());
    cast<CallInst>(Passed)->setDoesNotAccessMemory();
  } else {
    Passed = pushWord(B, VKCC_PUSH_ARGUMENTS + Offset);
  }
  const size_t Index = find(Info.fixable, Offset) - Info.fixable.begin();
  if (Index == Info.fixable.size())
    return Passed;
  Value *Fixed = B.CreateIsNotNull(B.CreateAnd(specConstant(B, VKCC_SPEC_FIXED, 0), 1U << Index));
  return B.CreateSelect(Fixed, specConstant(B, VKCC_SPEC_FIRST_FIXED + Index, 0), Passed);
}

std::pair<Value *, Value *> slotWords(Program &P, IRBuilderBase &B, int Slot) {
  const auto Word = [&](unsigned Offset) {
    if (Slot < 0)
      return pushWord(B, (Slot == ReportSlot ? VKCC_PUSH_REPORT : VKCC_PUSH_ARGUMENTS) + Offset);
    // A member of a packed struct may straddle words.
    const unsigned At = P.info(*B.GetInsertBlock()->getParent()).pointers[Slot].offset + Offset;
    Value *First = argumentWord(P, B, alignDown(At, 4));
    if (At % 4 == 0)
      return First;
    Value *Second = B.CreateShl(argumentWord(P, B, alignTo(At, 4)), 32 - At % 4 * 8);
    return B.CreateOr(B.CreateLShr(First, At % 4 * 8), Second);
  };
  Value *Low = Word(0);
  return {Low, Word(4)};
}

Access wordOfSlot(Program &P, IRBuilderBase &B, int Slot, Value *Index) {
  const auto [Low, High] = slotWords(P, B, Slot);
  if (P.Opts.Mode.pointers == abi::Pointers::address)
    return {.Low = Low, .High = High, .Index = Index, .Stride = 4};
  return {.Variable = descriptorView(P, *B.GetInsertBlock()->getParent(), Slot, B.getInt32Ty(),
                                     Sharing::None),
          .Index = B.CreateAdd(B.CreateLShr(Low, 2), Index)};
}

Value *suppliedPointer(IRBuilderBase &B, abi::Supply Which) {
  return callBuiltin(B, Builtin::Supplied, B.getPtrTy(), {B.getInt32(unsigned(Which))});
}

Value *groupInDispatch(IRBuilderBase &B) {
  const auto Along = [&](Builtin Which, unsigned Axis) {
    return callBuiltin(B, Which, B.getInt32Ty(), {B.getInt32(Axis)});
  };
  Value *Index = B.getInt32(0);
  for (const unsigned Axis : {2, 1, 0}) {
    Index = B.CreateMul(Index, Along(Builtin::DispatchSize, Axis));
    Index = B.CreateAdd(Index, Along(Builtin::DispatchGroup, Axis));
  }
  return Index;
}

} // namespace vkcc
