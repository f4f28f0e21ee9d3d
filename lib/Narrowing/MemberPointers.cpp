#include "Narrowing/MemberPointers.h"

#include "Narrowing/Members.h"

namespace vkcc {

bool MemberPointers::Targets::add(const Targets &More) {
  bool Grows = false;
  for (const auto &[Variable, Offset] : More.Places) {
    const auto [Known, IsNew] = Places.try_emplace(Variable, Offset);
    const int64_t Joined = Known->second == Offset ? Offset : AnyOffset;
    Grows |= std::exchange(Known->second, Joined) != Joined || IsNew;
  }
  for (const Position Member : More.Members)
    if (!is_contained(Members, Member)) {
      Members.push_back(Member);
      Grows = true;
    }
  return Grows;
}

MemberPointers::MemberPointers(Narrowing &N, Function &Kernel) : N(N) {
  if (none_of(N.Table.all(), [&](const Shape &Is) { return isMixedRecord(N, {&Is, 0}); }))
    return;
  Targets &InBuffers = wordsOf(nullptr)[AnyOffset];
  InBuffers.Places[nullptr] = AnyOffset;
  InBuffers.Members = N.MembersInBuffers;
  const ReversePostOrderTraversal Order(&Kernel);
  for (bool Changed = true; std::exchange(Changed, false);)
    for (const BasicBlock *Block : Order)
      for (const Instruction &I : *Block)
        Changed |= visit(I);
  N.MembersInBuffers = InBuffers.Members;
}

std::map<int64_t, MemberPointers::Targets> &MemberPointers::wordsOf(const Value *Variable) {
  const auto [Words, IsNew] = Memory.try_emplace(Variable);
  const auto *Global = IsNew ? dyn_cast_or_null<GlobalVariable>(Variable) : nullptr;
  if (Global && spaceOf(*Global) == Space::Parameter)
    Words->second[AnyOffset].Places[nullptr] = AnyOffset;
  if (Global && Global->hasInitializer())
    for (SmallVector<const Value *> Parts{Global->getInitializer()}; !Parts.empty();) {
      if (const Value *Part = Parts.pop_back_val(); isa<ConstantAggregate>(Part))
        append_range(Parts, cast<User>(Part)->operand_values());
      else if (Part->getType()->isPointerTy())
        Words->second[AnyOffset].add(passedOn(Part));
    }
  return Words->second;
}

MemberPointers::Targets MemberPointers::targetsOf(const Value *Pointer) const {
  if (Targets Own; isa<AllocaInst, GlobalVariable>(Pointer)) {
    Own.Places[Pointer] = 0;
    return Own;
  }
  if (isa<Constant>(Pointer) && isa<GEPOperator>(Pointer))
    return step(cast<GEPOperator>(*Pointer));
  return Values.lookup(Pointer);
}

/// Here the chain that Members.h follows ends, so what it shows has to be carried along.
MemberPointers::Targets MemberPointers::passedOn(const Value *Pointer) const {
  Targets All = targetsOf(Pointer);
  if (const Position Record = recordAround(N, Pointer); Record.In)
    All.add({{}, {Record}});
  return All;
}

MemberPointers::Targets MemberPointers::step(const GEPOperator &GEP) const {
  const Targets Base = targetsOf(GEP.getPointerOperand());
  APInt Bytes(64, 0);
  const bool Known = GEP.accumulateConstantOffset(N.P.M.getDataLayout(), Bytes);
  Targets Result;
  for (const auto &[Variable, Offset] : Base.Places)
    Result.Places[Variable] =
        Known && Offset != AnyOffset ? Offset + Bytes.getSExtValue() : AnyOffset;
  // A walk over elements keeps its start, or a loop would seem to go on through the whole record.
  const bool OverElements = GEP.getNumIndices() == 1;
  const bool OverBytes = OverElements && GEP.getSourceElementType()->isIntegerTy(8);
  for (const Position Member : Base.Members)
    if (OverElements && (!OverBytes || !Known || restOfMemberArray(Member) != 0))
      Result.add({{}, {Member}});
    else if (Known)
      Result.add({{}, {(Member + Bytes.getSExtValue()).reduced()}});
  return Result;
}

MemberPointers::Targets MemberPointers::load(const Targets &From) {
  Targets Result;
  for (const auto &[Variable, Offset] : From.Places)
    for (const auto &[At, Word] : wordsOf(Variable))
      if (Offset == AnyOffset || At == AnyOffset || At == Offset)
        Result.add(Word);
  return Result;
}

bool MemberPointers::store(const Targets &To, const Targets &Stored) {
  bool Changed = false;
  for (const auto &[Variable, Offset] : To.Places)
    Changed |= wordsOf(Variable)[Offset].add(Stored);
  return Changed;
}

bool MemberPointers::copy(const MemTransferInst &Copy) {
  const auto *Length = dyn_cast<ConstantInt>(Copy.getLength());
  const Targets Target = targetsOf(Copy.getRawDest());
  bool Changed = false;
  for (const auto &[Variable, Start] : targetsOf(Copy.getRawSource()).Places)
    for (const auto &[At, Word] : std::map(wordsOf(Variable))) {
      const bool Placed = Start != AnyOffset && At != AnyOffset;
      if (Placed && (At < Start || (Length && At - Start >= Length->getSExtValue())))
        continue;
      Targets To = Target;
      for (int64_t &Offset : make_second_range(To.Places))
        Offset = Placed && Length && Offset != AnyOffset ? Offset + At - Start : AnyOffset;
      Changed |= store(To, Word);
    }
  return Changed;
}

bool MemberPointers::visit(const Instruction &I) {
  if (const auto *Copy = dyn_cast<MemTransferInst>(&I))
    return copy(*Copy);
  if (isa<StoreInst>(I) && I.getOperand(0)->getType()->isPointerTy())
    return store(targetsOf(I.getOperand(1)), passedOn(I.getOperand(0)));
  if (!I.getType()->isPointerTy() || isa<AllocaInst>(I))
    return false;
  Targets Result;
  if (isa<LoadInst>(I))
    Result = load(targetsOf(I.getOperand(0)));
  else if (isa<GEPOperator>(I))
    Result = step(cast<GEPOperator>(I));
  else if (isa<PHINode, SelectInst>(I))
    for (const Value *Operand : drop_begin(I.operand_values(), isa<SelectInst>(I)))
      Result.add(passedOn(Operand));
  else if (builtinOf(&I) != Builtin::None)
    Result = targetsOf(I.getOperand(0));
  else
    Result.Places[nullptr] = AnyOffset;
  if (builtinOf(&I) == Builtin::MarkObject && constantOperand<int64_t>(cast<CallInst>(I), 2) != 0)
    for (int64_t &Offset : make_second_range(Result.Places))
      Offset = AnyOffset;
  return Values[&I].add(Result);
}

} // namespace vkcc
