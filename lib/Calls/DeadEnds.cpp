#include "Calls/DeadEnds.h"

#include "IR/Rewrite.h"

#include "llvm/Demangle/Demangle.h"
#include "llvm/IR/InlineAsm.h"

namespace vkcc {
namespace {

constexpr StringLiteral DeadEndMetadata = "vkcc.dead_end";

struct DeadEnd {
  /// Nothing if this is a compile-time error.
  std::optional<abi::SiteKind> Kind;
  std::string Message;
};

void createTrap(IRBuilderBase &B, const DeadEnd &End) {
  SmallVector<Metadata *, 2> Fields{MDString::get(B.getContext(), End.Message)};
  if (End.Kind)
    Fields.push_back(ConstantAsMetadata::get(B.getInt32(static_cast<unsigned>(*End.Kind))));
  B.CreateIntrinsic(Intrinsic::trap, {})
      ->setMetadata(DeadEndMetadata, MDNode::get(B.getContext(), Fields));
}

DeadEnd describedBy(const Instruction &Trap) {
  const MDNode *Fields = Trap.getMetadata(DeadEndMetadata);
  if (!Fields)
    return {abi::SiteKind::trap, "the kernel trapped"};
  DeadEnd End{std::nullopt, cast<MDString>(Fields->getOperand(0))->getString().str()};
  if (Fields->getNumOperands() == 2)
    End.Kind = static_cast<abi::SiteKind>(
        mdconst::extract<ConstantInt>(Fields->getOperand(1))->getZExtValue());
  return End;
}

std::string quotedText(const CallInst &Call, unsigned Index) {
  StringRef Text;
  if (Index >= Call.arg_size() || !getConstantStringInfo(Call.getArgOperand(Index), Text))
    return "";
  // Without their values, the clause that formats them says nothing.
  if (Text.contains('%'))
    Text = Text.split('%').first.rsplit(": ").first;
  return (": " + Text).str();
}

/// The class whose object `Allocation` makes room for.
std::string thrownClass(const CallInst &Allocation) {
  for (const User *U : Allocation.users())
    if (const auto *Throw = dyn_cast<CallInst>(U);
        Throw && Throw->getCalledOperand()->getName() == "__cxa_throw")
      return StringRef(demangle(Throw->getArgOperand(1)->getName())).rsplit(" for ").second.str();
  return "an exception";
}

std::optional<DeadEnd> classify(const Instruction &I) {
  using enum abi::SiteKind;
  if (isa<IndirectBrInst>(I))
    return DeadEnd{{}, "a kernel cannot use a computed goto; use a switch"};
  if (isa<VAStartInst>(I))
    return DeadEnd{{}, "a kernel cannot read C-style variadic arguments; use a parameter pack"};
  const auto *Any = dyn_cast<CallBase>(&I);
  if (Any && Any->isInlineAsm())
    return DeadEnd{{},
                   "a kernel cannot use inline assembly, except PTX in a CUDA file; write the "
                   "operation in C++"};
  const auto *Call = dyn_cast<CallInst>(&I);
  const Function *Callee = Call ? Call->getCalledFunction() : nullptr;
  if (!Callee || !Callee->isDeclaration())
    return std::nullopt;

  const StringRef Name = Callee->getName();
  if (Name.starts_with(RefusedPrefix))
    return DeadEnd{{}, Name.split(':').second.str()};
  if (Name == "__cxa_allocate_exception" || Name == "__cxa_rethrow") {
    if (isInSystemHeader(I))
      return DeadEnd{exception, "the library threw " + thrownClass(*Call)};
    return DeadEnd{{}, "a kernel cannot throw; use assert, or write an error code to a buffer"};
  }
  if (Name.starts_with("_ZSt") && Name.contains("__throw_")) {
    const std::string Whole = demangle(Name);
    StringRef Class = StringRef(Whole).split("__throw_").second.split('(').first;
    Class.consume_back("_fmt");
    return DeadEnd{exception, "the library threw std::" + Class.str() + quotedText(*Call, 0)};
  }
  if (Name == "__cxa_bad_cast" || Name == "__cxa_bad_typeid")
    return DeadEnd{exception, "the library threw std::" + Name.split("__cxa_").second.str()};
  if (Name == "__assert_fail") {
    StringRef Condition;
    getConstantStringInfo(Call->getArgOperand(0), Condition);
    return DeadEnd{assertion, "assertion failed: " + Condition.str()};
  }
  if (Name.contains("__vkcc_report_failure"))
    return DeadEnd{assertion, quotedText(*Call, 0).substr(2)};
  if (Name.contains("__glibcxx_assert_fail"))
    return DeadEnd{assertion, "the library's assertion failed" + quotedText(*Call, 3)};
  if (Name == "abort" || Name == "_ZSt9terminatev")
    return DeadEnd{trap, "the kernel called " + demangle(Name)};
  if (Name == "llvm.debugtrap" || Name == "llvm.ubsantrap")
    return DeadEnd{trap, "the kernel trapped"};
  return std::nullopt;
}

/// Algorithms such as std::stable_sort ask for scratch memory, and do without if there is none.
void declineScratchMemory(CallInst &Call) {
  const StringRef Name = Call.getCalledOperand()->getName();
  const bool Asks = Name.starts_with("_Znw") && Name.ends_with("St9nothrow_t");
  if ((Asks || Name.starts_with("_Zdl")) &&
      Call.getFunction()->getName().contains("temporary_buffer"))
    replaceAndErase(Call, Asks ? Constant::getNullValue(Call.getType()) : nullptr);
}

/// Virtual tables hold these. In a module with no `new`, only a faulty program calls one, and
/// kernels should not pay for `delete`.
void trapDeletingDestructors(Program &P) {
  if (any_of(P.M, [](const Function &F) {
        return F.getName().starts_with("_Znwm") && !F.getName().ends_with("Pv");
      }))
    return;
  for (Function *F : P.definitions())
    if (const DISubprogram *Scope = F->getSubprogram();
        Scope && Scope->getName().starts_with("~") && F->getName().ends_with("D0Ev")) {
      Instruction &First = *F->getEntryBlock().getFirstNonPHIOrDbgOrAlloca();
      IRBuilder<> B(&First);
      createTrap(B,
                 {abi::SiteKind::trap, "an object is deleted that no 'new' in this module made"});
      changeToUnreachable(&First);
    }
}

} // namespace

void markDeadEnds(Program &P) {
  trapDeletingDestructors(P);
  for (Function *F : P.definitions()) {
    // Programs write `asm volatile("" ::: "memory")` to hold back their own compiler.
    for (CallInst *Call : collect<CallInst>(*F))
      if (const auto *Code = dyn_cast<InlineAsm>(Call->getCalledOperand());
          Code && Code->getAsmString().trim().empty() && Call->getType()->isVoidTy())
        Call->eraseFromParent();
    SmallVector<std::pair<Instruction *, DeadEnd>> Ends;
    for (BasicBlock &Block : *F)
      for (Instruction &I : Block)
        if (std::optional<DeadEnd> End = classify(I)) {
          Ends.emplace_back(&I, std::move(*End));
          break;
        }
    for (const auto &[I, End] : Ends) {
      IRBuilder<> B(I);
      // Clang sends all computed gotos through one block, which has no location.
      if (isa<IndirectBrInst>(I) && !I->getDebugLoc() && !pred_empty(I->getParent()))
        B.SetCurrentDebugLocation((*pred_begin(I->getParent()))->getTerminator()->getDebugLoc());
      createTrap(B, End);
      changeToUnreachable(I);
    }
    EliminateUnreachableBlocks(*F);
    for (CallInst *Call : collect<CallInst>(*F))
      declineScratchMemory(*Call);
  }
  removeUnreached(P.M);
}

void createDeadEnd(IRBuilderBase &B, abi::SiteKind Kind, const Twine &Message) {
  createTrap(B, {Kind, Message.str()});
  B.CreateUnreachable();
}

void resolveDeadEnds(Program &P) {
  for (Function *Kernel : P.kernels()) {
    for (IntrinsicInst *Trap : collect<IntrinsicInst>(*Kernel)) {
      if (Trap->getIntrinsicID() != Intrinsic::trap)
        continue;
      const DeadEnd End = describedBy(*Trap);
      if (End.Kind)
        failIf(P, *Trap, ConstantInt::getTrue(P.M.getContext()), *End.Kind, End.Message);
      else
        P.Diags.error(*Trap, End.Message);
    }
    removeUnreachableBlocks(*Kernel);
  }
}

} // namespace vkcc
