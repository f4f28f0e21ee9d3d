#include "Frontend/Linkage.h"

#include "IR/Rewrite.h"

namespace vkcc {
namespace {

void dropInitializer(GlobalVariable &Variable) {
  Variable.setInitializer(nullptr);
  Variable.setLinkage(GlobalValue::ExternalLinkage);
  Variable.setComdat(nullptr);
}

void defineAsTrap(Function &F) {
  F.deleteBody();
  F.setAttributes(F.getAttributes().removeFnAttributes(F.getContext()));
  IRBuilder<> B(BasicBlock::Create(F.getContext(), "entry", &F));
  B.CreateIntrinsic(Intrinsic::trap, {});
  B.CreateUnreachable();
}

/// Virtual tables hold these, but only a faulty program calls them.
bool isUncallable(const Function &F) {
  return F.getName() == "__cxa_pure_virtual" || F.getName() == "__cxa_deleted_virtual";
}

void detach(Function &F) {
  if (isUncallable(F))
    defineAsTrap(F);
  for (const char *Name : {"target-cpu", "target-features", "tune-cpu", "min-legal-vector-width",
                           "stack-protector-buffer-size"})
    F.removeFnAttr(Name);
  F.removeFnAttr(Attribute::OptimizeNone);
  F.removeFnAttr(Attribute::NoInline);
  for (IntrinsicInst *Call : collect<IntrinsicInst>(F))
    if (is_contained({Intrinsic::var_annotation, Intrinsic::ptr_annotation, Intrinsic::annotation},
                     Call->getIntrinsicID()))
      replaceAndErase(*Call, Call->getArgOperand(0));
}

void detach(GlobalVariable &Variable) {
  // The virtual tables of the classes that describe types; `typeid` does not read them.
  if (Variable.getName().starts_with("_ZTVN10__cxxabiv1")) {
    Variable.replaceInitializer(
        Constant::getNullValue(ArrayType::get(Variable.getType(), /*NumElements=*/2)));
    Variable.setConstant(true);
  }
  if ((!Variable.isConstant() && !Variable.hasAttribute(VariableAttribute)) ||
      Variable.isThreadLocal())
    dropInitializer(Variable);
}

} // namespace

void makeDeclaration(GlobalVariable &Variable, Type *Ty) {
  // clang gives a variable the type of its initializer, which need not be the declared one.
  Variable.replaceInitializer(PoisonValue::get(Ty));
  dropInitializer(Variable);
  Variable.setConstant(false);

  GlobalVariable *Guard =
      Variable.getParent()->getNamedGlobal(("_ZGV" + Variable.getName().substr(2)).str());
  if (!Guard)
    return;
  SmallSetVector<Function *, 1> Owners;
  for (User *U : make_early_inc_range(Guard->users()))
    if (auto *Initialized = dyn_cast<LoadInst>(U)) {
      Owners.insert(Initialized->getFunction());
      BasicBlock *Block = Initialized->getParent();
      replaceAndErase(*Initialized, ConstantInt::get(Initialized->getType(), 1));
      SimplifyInstructionsInBlock(Block);
    }
  for (Function *Owner : Owners)
    removeUnreachableBlocks(*Owner);
}

void detachFromHost(Module &M) {
  // Annotations, and the constructors of the host's variables.
  for (GlobalVariable &List : make_early_inc_range(M.globals()))
    if (List.hasAppendingLinkage())
      List.eraseFromParent();
  for (GlobalAlias &Alias : M.aliases())
    Alias.replaceAllUsesWith(Alias.getAliasee());
  for (Function &F : M)
    detach(F);
  for (GlobalVariable &Variable : M.globals())
    detach(Variable);
  for (GlobalObject &Global : M.global_objects()) {
    Global.setComdat(nullptr);
    Global.setVisibility(GlobalValue::DefaultVisibility);
  }
  M.getComdatSymbolTable().clear();
}

void closeModule(Module &M) {
  removeUnreached(M);
  for (GlobalObject &Global : M.global_objects())
    if (const auto *F = dyn_cast<Function>(&Global);
        !Global.isDeclaration() && !(F && isKernel(*F)))
      Global.setLinkage(GlobalValue::InternalLinkage);
}

} // namespace vkcc
