#include "IR/Stages.h"

#include "IR/Builtins.h"
#include "IR/Library.h"

#include "llvm/IR/Verifier.h"

#include <vkcc/abi.h>

namespace vkcc {
namespace {

/// What is wrong, or null.
using Problem = const char *;

bool matches(const CallInst &Call, StringRef Signature) {
  Type *Generic = nullptr;
  const auto Is = [&](char Code, Type *Ty) {
    switch (Code) {
    case 'v':
      return Ty->isVoidTy();
    case 'b':
      return Ty->isIntegerTy(1);
    case 'w':
      return Ty->isIntegerTy(32);
    case 'l':
      return Ty->isIntegerTy(64);
    case 'f':
      return Ty->isFloatTy();
    case 'p':
      return Ty->isPointerTy();
    case 'T':
      return !Generic ? (Generic = Ty) != nullptr : Generic == Ty;
    default:
      return !Ty->isVoidTy();
    }
  };
  StringRef Rest = Signature.drop_front(2);
  const bool LastIsOptional = Rest.consume_back("?");
  const std::string Operands = Rest.consume_front("A") ? "pwwwwwww" + Rest.str() : Rest.str();
  return (Call.arg_size() == Operands.size() ||
          (LastIsOptional && Call.arg_size() + 1 == Operands.size())) &&
         Is(Signature.front(), Call.getType()) && all_of(seq(Call.arg_size()), [&](unsigned Index) {
           return Is(Operands[Index], Call.getArgOperand(Index)->getType());
         });
}

Problem checkBuiltin(const Instruction &I, Stage Wanted) {
  const Builtin Which = builtinOf(&I);
  if (Which == Builtin::None)
    return nullptr;
  if (!matches(cast<CallInst>(I), infoOf(Which).Signature))
    return "a builtin has the wrong signature";
  return infoOf(Which).Last < Wanted ? "a builtin has outlived its last stage" : nullptr;
}

Problem checkInlined(const Instruction &I) {
  const auto *Call = dyn_cast<CallBase>(&I);
  if (!Call)
    return nullptr;
  const Function *Callee = Call->getCalledFunction();
  if (!Callee)
    return "a call is indirect";
  return Callee->isDeclaration() || isFromLibrary(*Callee) || Callee->getName() == VKCC_ADDRESS_NAME
             ? nullptr
             : "a call is not inlined";
}

Problem checkLowered(const Instruction &I) {
  const bool UsesPointer = !isa<CallInst>(I) && any_of(I.operand_values(), [](const Value *V) {
    return V->getType()->isPointerTy();
  });
  return UsesPointer || I.getType()->isPointerTy() ? "a pointer is left" : nullptr;
}

Problem checkLegal(const Instruction &I) {
  if (isa<SwitchInst>(I))
    return "a switch is left";
  const auto *Vector = dyn_cast<FixedVectorType>(I.getType());
  const Type *Ty = I.getType()->getScalarType();
  const bool HasScalar = Ty->isVoidTy() || Ty->isTargetExtTy() || Ty->isFloatTy() ||
                         Ty->isDoubleTy() || Ty->isIntegerTy(1) || Ty->isIntegerTy(32) ||
                         Ty->isIntegerTy(64);
  return HasScalar && (!Vector || Vector->getNumElements() <= 4)
             ? nullptr
             : "a value has a type that devices lack";
}

/// Visits the blocks of a function in their order.
class StructureChecker {
public:
  explicit StructureChecker(const Function &F) : Dominators(const_cast<Function &>(F)) {}

  Problem check(const BasicBlock &Block) {
    const DomTreeNode *Node = Dominators.getNode(&Block);
    if (!Node || (Node->getIDom() && !Seen.contains(Node->getIDom()->getBlock())))
      return "a block does not follow its dominator";
    Seen.insert(&Block);
    const Builtin Merge = mergeOf(Block);
    for (const BasicBlock *Next : successors(&Block))
      if (Seen.contains(Next) &&
          (mergeOf(*Next) != Builtin::LoopMerge || !Dominators.dominates(Next, &Block)))
        return "a branch goes back to a block that heads no loop";
    // Only merge instructions take the addresses of blocks.
    const bool Leaves =
        any_of(successors(&Block), [](const BasicBlock *Next) { return Next->hasAddressTaken(); });
    return succ_size(&Block) > 1 && !belongsTo(Merge, Family::Merge) && !Leaves
               ? "a branch has no merge block, and leaves no construct"
               : nullptr;
  }

private:
  static Builtin mergeOf(const BasicBlock &Block) {
    const Instruction *Before = Block.getTerminator()->getPrevNode();
    return Before ? builtinOf(Before) : Builtin::None;
  }

  DominatorTree Dominators;
  SmallPtrSet<const BasicBlock *, 32> Seen;
};

Problem check(const Instruction &I, Stage Wanted) {
  constexpr std::array<std::pair<Stage, Problem (*)(const Instruction &)>, 3> Rules{
      {{Stage::Inlined, checkInlined}, {Stage::Lowered, checkLowered}, {Stage::Legal, checkLegal}}};
  for (const auto &[Since, Rule] : Rules)
    if (const Problem Found = Since <= Wanted ? Rule(I) : nullptr)
      return Found;
  return checkBuiltin(I, Wanted);
}

std::string describe(Problem What, const Instruction &At) {
  std::string Text;
  raw_string_ostream(Text) << What << ", in '" << At.getFunction()->getName() << "':" << At;
  return Text;
}

} // namespace

std::optional<std::string> verifyStage(const Module &M, Stage Wanted) {
  std::string Text;
  raw_string_ostream Stream(Text);
  // The emitter takes no more than a line from the debug information.
  if (bool BrokenDebugInfo = false; verifyModule(M, &Stream, &BrokenDebugInfo))
    return Text;
  for (const Function &F : M) {
    if (isKernel(F) && (!F.arg_empty() || !F.getReturnType()->isVoidTy()))
      return "kernel '" + F.getName().str() + "' has parameters or a result";
    for (const Instruction &I : instructions(F))
      if (const Problem Found = check(I, Wanted))
        return describe(Found, I);
    if (Wanted != Stage::Structured || F.isDeclaration())
      continue;
    StructureChecker Structure(F);
    for (const BasicBlock &Block : F)
      if (const Problem Found = Structure.check(Block))
        return describe(Found, *Block.getTerminator());
  }
  return std::nullopt;
}

} // namespace vkcc
