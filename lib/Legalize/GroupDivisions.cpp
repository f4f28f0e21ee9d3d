#include "Legalize/GroupDivisions.h"

#include "Analysis/Uniformity.h"
#include "IR/Builtins.h"
#include "IR/Library.h"
#include "IR/Rewrite.h"

namespace vkcc {
namespace {

/// The operands of all these stay in registers until the test.
constexpr size_t MaxDivisions = 4, FmasInDivision = 3;
constexpr size_t MaxInstructions = 200;

/// Such as "divf", if `I` is a division, a root or an explicit fma of floats.
StringRef routineOf(const Instruction &I) {
  const auto *Call = dyn_cast<CallInst>(&I);
  StringRef Name = Call ? Call->getCalledOperand()->getName() : "";
  return Name.consume_front("__vkcc_exact_") &&
                 (Name.starts_with("div") || Name.starts_with("sqrt") || Name == "fmaf")
             ? Name
             : "";
}

/// Whether `I` is short, and does no harm on a wrong operand.
bool mayRunTwice(const Instruction &I) {
  if (const Builtin Which = builtinOf(&I); Which != Builtin::None)
    return effectsOf(Which) == Effects::Pure && !belongsTo(Which, Family::Matrix);
  return !I.getType()->isPointerTy() && !I.mayReadOrWriteMemory() &&
         (!isa<CallInst>(I) || isa<IntrinsicInst>(I)) && isSafeToSpeculativelyExecute(&I);
}

/// Divisions, and what follows from them up to the last one.
using Group = SmallSetVector<Instruction *, 16>;

void findGroups(BasicBlock &Block, const Uniformity *Known, std::vector<Group> &Groups) {
  Group Open;
  size_t Divisions = 0, Weight = 0;
  const auto Close = [&] {
    while (!Open.empty() && routineOf(*Open.back()).empty())
      Open.pop_back();
    if (std::exchange(Divisions, 0) > 1)
      Groups.push_back(Open);
    Open.clear();
    Weight = 0;
  };
  for (Instruction &I : Block) {
    if (!routineOf(I).empty() && (!Known || any_of(I.operands(), [&](const Use &Each) {
          return Known->isDivergent(Each);
        }))) {
      Open.insert(&I);
      ++Divisions;
      Weight += routineOf(I) == "fmaf" ? 1 : FmasInDivision;
    } else if (any_of(I.operand_values(),
                      [&](Value *Each) { return Open.contains(dyn_cast<Instruction>(Each)); })) {
      if (mayRunTwice(I))
        Open.insert(&I);
      else
        Close();
    }
    if (Weight >= MaxDivisions * FmasInDivision || Open.size() == MaxInstructions)
      Close();
  }
  Close();
}

/// `V`, unrelated to it for the driver, which would otherwise keep the quick path's values for the
/// rare one.
Value *hidden(IRBuilderBase &B, Value *V) {
  Value *Size = callBuiltin(B, Builtin::DispatchSize, B.getInt32Ty(), {B.getInt32(0)});
  return B.CreateSelect(B.CreateIsNull(Size), ConstantFP::get(V->getType(), 1), V);
}

void rewrite(const Group &All) {
  Instruction *After = All.back()->getNextNode();
  BasicBlock *Quick = After->getParent();
  Builder B(After);
  Instruction *RareEnd = SplitBlockAndInsertIfElse(B.getTrue(), After, false);
  DenseMap<Value *, Value *> Copies;
  for (Instruction *I : All) {
    B.SetInsertPoint(RareEnd);
    Instruction *Copy = I->clone();
    for (Use &Operand : Copy->operands())
      Operand = Copies.lookup_or(Operand, Operand);
    if (!routineOf(*I).empty()) {
      Use &Last = *std::prev(cast<CallInst>(Copy)->arg_end());
      Last = isa<Constant>(Last) ? Last : hidden(B, Last);
    }
    Copies[I] = B.Insert(Copy);
    Copy->setDebugLoc(I->getDebugLoc());
  }

  for (Instruction *I : All) {
    PHINode *Chosen = PHINode::Create(I->getType(), 2, "", After->getParent()->begin());
    I->replaceUsesOutsideBlock(Chosen, Quick);
    for (PHINode &Phi : Quick->phis())
      Phi.replaceUsesOfWith(I, Chosen);
    Chosen->addIncoming(I, Quick);
    Chosen->addIncoming(Copies[I], RareEnd->getParent());
  }

  Value *AllSure = B.getTrue();
  const auto Require = [&](const Twine &Test, ArrayRef<Value *> Args) {
    AllSure = B.CreateAnd(AllSure, B.CreateIsNotNull(callLibrary(B, Test, B.getInt32Ty(), Args)));
  };
  SmallPtrSet<Value *, 16> Suitable;
  for (Instruction *I : All) {
    const StringRef Name = routineOf(*I);
    if (Name.empty())
      continue;
    B.SetInsertPoint(I);
    SmallVector<Value *, 4> Args(cast<CallInst>(I)->args());
    Value *Result = Name == "fmaf" ? callBuiltin(B, Builtin::NativeFma, I->getType(), Args)
                                   : callLibrary(B, "quick_" + Name, I->getType(), Args);
    if (Name == "fmaf") {
      Args.push_back(Result);
      for (Value *Each : Args)
        if (const auto *Known = dyn_cast<ConstantFP>(Each);
            (!Known || Known->getValue().isDenormal()) && Suitable.insert(Each).second)
          Require("suits_fmaf", {Each});
    } else {
      Require("sure_" + Name, Args);
    }
    replaceAndErase(*I, Result);
  }
  cast<BranchInst>(Quick->getTerminator())->setCondition(AllSure);
}

} // namespace

void groupDivisions(Program &P) {
  // A device without float64 has more need of short code.
  if (P.Opts.OptLevel < 2 || P.Opts.Mode.float64 == abi::Policy::emulate)
    return;
  std::vector<Group> Groups;
  for (Function *Kernel : P.kernels()) {
    if (count_if(instructions(*Kernel), [](Instruction &I) { return !routineOf(I).empty(); }) < 2)
      continue;
    // A quotient that all invocations share may decide a loop with barriers. In a group it would no
    // longer seem to be shared. Before memory is lowered, the analysis errs towards sharing.
    std::optional<Uniformity> Known;
    if (any_of(instructions(*Kernel), [](Instruction &I) {
          const Builtin Which = builtinOf(&I);
          return Which != Builtin::None &&
                 is_contained({Effects::Collective, Effects::Synchronizes}, effectsOf(Which));
        }))
      Known.emplace(*Kernel);
    for (BasicBlock &Block : *Kernel)
      findGroups(Block, Known ? &*Known : nullptr, Groups);
  }
  // From the last, so that each split moves only what is not yet in a block of its own.
  for (const Group &Each : reverse(Groups))
    rewrite(Each);
}

} // namespace vkcc
