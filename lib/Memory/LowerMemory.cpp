#include "Memory/LowerMemory.h"

#include "IR/ArgumentWords.h"
#include "IR/Rewrite.h"
#include "IR/Versions.h"
#include "Memory/Place.h"

namespace vkcc {
namespace {

/// Leaves only integers and floating-point numbers in memory.
void accessPointersAsIntegers(Function &F) {
  for (Instruction *I : collect(F)) {
    if (!isa<LoadInst, StoreInst>(I) || !getLoadStoreType(I)->isPointerTy())
      continue;
    IRBuilder<> B(I);
    if (isa<StoreInst>(I)) {
      I->setOperand(0, B.Insert(new PtrToIntInst(I->getOperand(0), B.getInt64Ty())));
    } else {
      Instruction *Bits = I->clone();
      Bits->mutateType(B.getInt64Ty());
      Bits->dropUnknownNonDebugMetadata();
      replaceAndErase(*I, B.CreateIntToPtr(B.Insert(Bits), I->getType()));
    }
  }
}

/// A fence says nothing of which buffers it is for.
Sharing sharingByFences(Function &F) {
  const SmallVector<CallInst *> Fences = callsOf(F, Builtin::Fence);
  if (any_of(Fences, [](const CallInst *Fence) {
        return constantOperand<detail::scope>(*Fence, 1) >= detail::scope::device;
      }))
    return Sharing::Volatile;
  return Fences.empty() ? Sharing::None : Sharing::Coherent;
}

class Lowering {
public:
  Lowering(Program &P, Function &F)
      : P(P), F(F), From(F), Variables(P, F, From), Fenced(sharingByFences(F)),
        Descriptors(P.Opts.Mode.pointers == abi::Pointers::descriptor) {}

  void run() {
    SmallVector<Instruction *> Accesses = collect(F);
    erase_if(Accesses, [](Instruction *I) { return !accessedPointer(*I); });
    if (isKernel(F))
      describeArguments(Accesses);
    if (Descriptors)
      for (Instruction *I : Accesses)
        refuseLoadedPointer(*I);
    if (P.Diags.failed())
      return;

    Pointers Lowered(P, F, From, Variables);
    // Backwards, so that splitting a block moves few instructions.
    for (Instruction *I : reverse(Accesses))
      lowerAccess(*I, Lowered.of(accessedPointer(*I)));
    for (Instruction *I : Accesses)
      replaceAndErase(*I, PoisonValue::get(I->getType()));
    Lowered.erase();
    Variables.touchLocals();
  }

private:
  /// A region, a descriptor's slot, or with neither, device addresses.
  using Target = std::pair<const Region *, std::optional<int>>;

  void describeArguments(ArrayRef<Instruction *> Accesses) {
    SmallBitVector Read = From.escaped();
    SmallBitVector Written = From.escaped();
    Read.reset(Origins::Anywhere);
    Written.reset(Origins::Anywhere);
    for (Instruction *I : Accesses) {
      if (!readsNothing(*I))
        Read |= From.of(accessedPointer(*I));
      if (!writesNothing(*I))
        Written |= From.of(accessedPointer(*I));
    }
    P.info(F).direct = !Read[Origins::Anywhere] && !Written[Origins::Anywhere];
    std::vector<abi::PointerSlot> &Slots = P.info(F).pointers;
    for (abi::PointerSlot &Slot : Slots) {
      Slot.reads = !Descriptors && Read[Origins::Anywhere];
      Slot.writes = !Descriptors && Written[Origins::Anywhere];
    }
    for (const auto &[Index, Each] : enumerate(From.all()))
      if (Each.Slot.value_or(-1) >= 0) {
        Slots[*Each.Slot].reads |= Read[Index];
        Slots[*Each.Slot].writes |= Written[Index];
      }
  }

  /// Finds the plain cases; `lowerAccess` catches the others when they run.
  void refuseLoadedPointer(Instruction &Access) {
    if (!From.of(accessedPointer(Access))[Origins::Anywhere])
      return;
    for (SmallVector<Value *> Pending{accessedPointer(Access)}; !Pending.empty();) {
      auto *I = dyn_cast<Instruction>(Pending.pop_back_val());
      if (!I || !Traced.insert(I).second)
        continue;
      if (isa<GetElementPtrInst, IntToPtrInst, FreezeInst>(I))
        Pending.push_back(I->getOperand(0));
      else if (isa<PHINode, SelectInst>(I))
        append_range(Pending, drop_begin(I->operand_values(), isa<SelectInst>(I)));
      else if (Value *Source = accessedPointer(*I)) {
        const SmallBitVector Set = From.of(Source);
        if (none_of(Set.set_bits(), [&](unsigned Index) { return Variables.of(Index); }))
          P.Diags.error(*I, "a pointer that is loaded from a buffer cannot be followed with "
                            "--pointers=descriptor; store an index instead, or use "
                            "--pointers=address");
      }
    }
  }

  /// Device addresses, which have no tag to test, come last.
  SmallVector<Target> targetsOf(const SmallBitVector &Set) const {
    SmallVector<Target> Targets;
    bool Addresses = false;
    for (const unsigned Index : Set.set_bits()) {
      const Target Next{Variables.of(Index), From.all()[Index].Slot};
      if (!Next.first && !Descriptors)
        Addresses = true;
      else if (Index != Origins::Anywhere && !is_contained(Targets, Next))
        Targets.push_back(Next);
    }
    if (Addresses)
      Targets.emplace_back();
    return Targets;
  }

  Value *pointsInto(IRBuilderBase &B, const Pointer &At, const Target &Where) {
    Value *Tag = At.tag(B);
    return B.CreateICmpEQ(Tag, Where.first ? B.getInt32(Where.first->Tag)
                                           : slotWords(P, B, *Where.second).second);
  }

  void lowerAccess(Instruction &I, const Pointer &At) {
    const SmallBitVector Set = From.of(accessedPointer(I));
    const SmallVector<Target> Targets = targetsOf(Set);
    if (Targets.empty() || (Descriptors && Set[Origins::Anywhere])) {
      Builder B(&I);
      Value *Stray = B.getTrue();
      for (const Target &Where : Targets)
        Stray = B.CreateAnd(Stray, B.CreateNot(pointsInto(B, At, Where)));
      failIf(P, I, Stray, abi::SiteKind::trap,
             Set.none() ? "a null pointer is followed"
                        : "a pointer leads to no argument or variable; pointers that are stored in "
                          "buffers need --pointers=address");
    }
    Value *Result = dispatch(I, &I, At, Targets);
    if (auto *Exchange = dyn_cast<AtomicCmpXchgInst>(&I)) {
      Builder B(&I);
      for (User *U : Exchange->users())
        U->replaceAllUsesWith(cast<ExtractValueInst>(U)->getIndices()[0] == 0
                                  ? Result
                                  : B.CreateICmpEQ(Result, Exchange->getCompareOperand()));
    } else if (Result) {
      I.replaceAllUsesWith(Result);
    }
  }

  /// Whether `I` reads a buffer that nothing writes while the kernel runs.
  bool isSteady(Instruction &I) const {
    if (!hasTrait(F, Trait::Apart) || Fenced == Sharing::Volatile || !isa<LoadInst>(I))
      return false;
    const SmallBitVector Set = From.of(accessedPointer(I));
    return all_of(Set.set_bits(), [&](unsigned Index) {
      const int Slot = From.all()[Index].Slot.value_or(-1);
      return Slot >= 0 && !P.info(F).pointers[Slot].writes;
    });
  }

  Sharing sharingOf(Instruction &I, const Region *In) const {
    if (I.isVolatile() && (!In || (In->Where != Space::Private && In->Where != Space::Constant)))
      return Sharing::Volatile;
    if (In)
      return Sharing::None;
    if (isSteady(I))
      return Sharing::ReadOnly;
    return Fenced == Sharing::None && I.hasMetadata(CoherentMetadata) ? Sharing::Coherent : Fenced;
  }

  Value *dispatch(Instruction &I, Instruction *Before, const Pointer &At,
                  ArrayRef<Target> Targets) {
    const bool Reads = !readsNothing(I);
    if (Targets.empty())
      return Reads ? Constant::getNullValue(accessedType(I)) : nullptr;
    Builder B(Before);
    B.SetCurrentDebugLocation(I.getDebugLoc());
    if (Targets.size() == 1) {
      const auto [In, Slot] = Targets.front();
      Value *Result = Place(P, B, At, In, Slot, sharingOf(I, In)).perform(I);
      return Reads ? Result : nullptr;
    }
    Instruction *Then = nullptr;
    Instruction *Else = nullptr;
    SplitBlockAndInsertIfThenElse(pointsInto(B, At, Targets.front()), Before->getIterator(), &Then,
                                  &Else);
    Value *First = dispatch(I, Then, At, Targets.take_front());
    Value *Second = dispatch(I, Else, At, Targets.drop_front());
    if (!Reads)
      return nullptr;
    PHINode *Result = PHINode::Create(First->getType(), 2, "", Before->getParent()->begin());
    Result->addIncoming(First, Then->getParent());
    Result->addIncoming(Second, Else->getParent());
    return Result;
  }

  Program &P;
  Function &F;
  Origins From;
  Regions Variables;
  Sharing Fenced;
  bool Descriptors;
  SmallPtrSet<const Instruction *, 16> Traced;
};

} // namespace

void addWideVersions(Program &P) {
  for (Function *Kernel : P.kernels())
    ensureWideVersion(P, *Kernel);
}

void lowerMemory(Program &P) {
  for (Function *F : P.definitions()) {
    removeUnreachableBlocks(*F);
    expandConstantExpressions(*F);
    accessPointersAsIntegers(*F);
    Lowering(P, *F).run();
    removeDeadCode(*F);
  }
  removeUnreached(P.M);
}

} // namespace vkcc
