#include "Calls/Inline.h"

#include "IR/Builtins.h"
#include "IR/Rewrite.h"

#include "llvm/Analysis/InstructionSimplify.h"
#include "llvm/Transforms/Utils/Cloning.h"

namespace vkcc {
namespace {

constexpr uint64_t MaxInstructions = 1'000'000;

Function *definedCallee(const Instruction &I) {
  const auto *Call = dyn_cast<CallInst>(&I);
  Function *Callee = Call ? Call->getCalledFunction() : nullptr;
  return Callee && !Callee->isDeclaration() ? Callee : nullptr;
}

uint64_t inlinedSize(const Function &F, DenseMap<const Function *, uint64_t> &Known) {
  if (const auto Found = Known.find(&F); Found != Known.end())
    return Found->second;
  uint64_t Size = 0;
  for (const Instruction &I : instructions(F))
    Size = SaturatingAdd(Size, definedCallee(I) ? inlinedSize(*definedCallee(I), Known) : 1);
  return Known[&F] = Size;
}

void simplifyInstructions(Function &F) {
  for (BasicBlock *Block : ReversePostOrderTraversal(&F))
    for (Instruction &I : *Block) {
      // Folding an offset would lose the type that narrowing needs.
      if (I.use_empty() || isa<GetElementPtrInst>(I))
        continue;
      if (Value *Simple = simplifyInstruction(&I, F.getDataLayout()))
        I.replaceAllUsesWith(Simple);
    }
}

void tidy(Function &F) {
  for (bool Again = true; Again;) {
    promoteLocals(F);
    simplifyInstructions(F);
    Again = false;
    for (BasicBlock &Block : F)
      Again |= ConstantFoldTerminator(&Block);
    Again |= EliminateUnreachableBlocks(F);
    removeDeadCode(F);
  }
}

/// `__restrict__` speaks of one invocation, so it must not move an access across a barrier.
void relaxAttributes(Function &Kernel) {
  for (Instruction &I : instructions(Kernel)) {
    auto *Call = dyn_cast<CallInst>(&I);
    if (I.isAtomic() || I.isVolatile() || (Call && builtinOf(Call) != Builtin::None)) {
      I.setMetadata(LLVMContext::MD_noalias, nullptr);
      I.setMetadata(LLVMContext::MD_alias_scope, nullptr);
    } else if (Call) {
      // clang calls every function convergent; now only the builtins that say so are.
      Call->removeFnAttr(Attribute::Convergent);
      if (Function *Callee = Call->getCalledFunction())
        Callee->setNotConvergent();
    }
  }
}

void inlineInto(Function &Kernel) {
  SmallVector<CallBase *> Pending = collect<CallBase>(Kernel);
  // The last call first, so that splitting a block moves few instructions.
  while (!Pending.empty()) {
    CallBase *Call = Pending.pop_back_val();
    InlineFunctionInfo Info;
    if (definedCallee(*Call) &&
        InlineFunction(*Call, Info, false, nullptr, /*InsertLifetime=*/false).isSuccess())
      append_range(Pending, Info.InlinedCallSites);
  }
}

} // namespace

void tidyFunctions(Program &P) {
  for (Function *F : P.definitions()) {
    for (Argument &Parameter : F->args())
      if (Parameter.hasStructRetAttr() || P.Opts.OptLevel == 0)
        Parameter.removeAttr(Attribute::NoAlias);
    tidy(*F);
  }
  removeUnreached(P.M);
}

void inlineCalls(Program &P) {
  DenseMap<const Function *, uint64_t> Sizes;
  for (Function *Kernel : P.kernels())
    if (inlinedSize(*Kernel, Sizes) > MaxInstructions)
      P.Diags.error(*Kernel, "with its calls inlined, kernel '" + Kernel->getName() +
                                 "' passes the limit of " + Twine(MaxInstructions) +
                                 " operations; call large functions from fewer places, such as "
                                 "a loop, or split the kernel");
  if (P.Diags.failed())
    return;
  for (Function *Kernel : P.kernels()) {
    inlineInto(*Kernel);
    tidy(*Kernel);
    relaxAttributes(*Kernel);
  }
  removeUnreached(P.M);
}

} // namespace vkcc
