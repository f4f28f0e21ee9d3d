#include "IR/Builtins.h"

#include "IR/Program.h"

namespace vkcc {
namespace {

constexpr StringLiteral Prefix = "vkcc.";

constexpr Family operator|(Family A, Family B) { return Family(unsigned(A) | unsigned(B)); }

using enum Family;

constexpr BuiltinInfo Descriptions[] = {
#define BUILTIN(Enumerator, Name, Signature, Has, Families, Last)                                  \
  {Name, Signature, Effects::Has, Families, Stage::Last},
#include "IR/Builtins.def"
};

Builtin named(StringRef Name) {
  static const StringMap<Builtin> ByName = {
#define BUILTIN(Enumerator, Name, ...) {Name, Builtin::Enumerator},
#include "IR/Builtins.def"
  };
  const auto Found = ByName.find(Name);
  return Found == ByName.end() ? Builtin::None : Found->second;
}

void describeEffects(Function &F, Effects Has) {
  F.setDoesNotThrow();
  if (Has != Effects::Ends)
    F.setWillReturn();
  switch (Has) {
  case Effects::Pure:
  case Effects::PerLane:
    F.setDoesNotAccessMemory();
    F.setSpeculatable();
    break;
  case Effects::Partial:
    F.setDoesNotAccessMemory();
    F.addFnAttr(Attribute::NoMerge);
    break;
  case Effects::Opaque:
  case Effects::Collective:
    F.setOnlyAccessesInaccessibleMemory();
    [[fallthrough]];
  case Effects::Synchronizes:
    F.setConvergent();
    F.addFnAttr(Attribute::NoMerge);
    break;
  case Effects::Ends:
    F.setDoesNotReturn();
    F.addFnAttr(Attribute::NoMerge);
    break;
  case Effects::Writes:
    F.addFnAttr(Attribute::NoMerge);
    break;
  }
}

} // namespace

const BuiltinInfo &infoOf(Builtin Which) { return Descriptions[static_cast<size_t>(Which)]; }

bool belongsTo(Builtin Which, Family Wanted) {
  return Which != Builtin::None && (unsigned(infoOf(Which).Families) & unsigned(Wanted)) != 0;
}

Builtin builtinOf(const Value *V) {
  const auto *Call = dyn_cast<CallInst>(V);
  const Function *Callee = Call ? Call->getCalledFunction() : nullptr;
  StringRef Name = Callee ? Callee->getName() : "";
  return Name.consume_front(Prefix) ? named(Name.split('.').first) : Builtin::None;
}

CallInst *callBuiltin(IRBuilderBase &B, Builtin Which, Type *Result, ArrayRef<Value *> Args) {
  SmallString<64> Name{Prefix, infoOf(Which).Name};
  raw_svector_ostream OS(Name);
  if (!Result->isVoidTy())
    OS << '.' << *Result;
  SmallVector<Type *> Params;
  for (const Value *Arg : Args)
    Params.push_back(Arg->getType());
  // Most operands are words, which would only lengthen the name.
  if (infoOf(Which).Signature.ends_with("?") ||
      !all_of(Params, [](Type *Ty) { return Ty->isIntegerTy(32); }))
    for (const Type *Param : Params)
      OS << '.' << *Param;

  Module &M = *B.GetInsertBlock()->getModule();
  Function *Callee = M.getFunction(Name);
  if (!Callee) {
    Callee = Function::Create(FunctionType::get(Result, Params, false),
                              GlobalValue::ExternalLinkage, Name, M);
    describeEffects(*Callee, effectsOf(Which));
  }
  return B.CreateCall(Callee, Args);
}

SmallVector<CallInst *> callsOf(Function &F, Builtin Which) {
  SmallVector<CallInst *> Calls;
  for (Instruction &I : instructions(F))
    if (builtinOf(&I) == Which)
      Calls.push_back(cast<CallInst>(&I));
  return Calls;
}

Builtin gridBuiltinOf(const GlobalVariable &Variable) {
  StringRef Name = Variable.getName();
  return Name.consume_front("vkcc.grid.") ? named(Name) : Builtin::None;
}

GlobalVariable &dynamicShared(Module &M) {
  constexpr StringLiteral Name = "dynamic.shared";
  if (GlobalVariable *Known = M.getNamedGlobal(Name))
    return *Known;
  GlobalVariable *Variable = createVariable(M, ArrayType::get(Type::getInt8Ty(M.getContext()), 0),
                                            Space::DynamicShared, Name);
  Variable->setAlignment(Align(16));
  return *Variable;
}

void adoptBuiltins(Module &M) {
  for (GlobalVariable &Variable : M.globals())
    if (Variable.getName().starts_with(ExternSharedPrefix)) {
      GlobalVariable &Memory = dynamicShared(M);
      Memory.setAlignment(std::max(*Memory.getAlign(), Variable.getAlign().valueOrOne()));
      Variable.replaceAllUsesWith(&Memory);
    }
  for (Function &F : M) {
    // The mangled name is _Z<length>__vkcc_<name><signature>.
    StringRef Name = F.getName();
    size_t Length = 0;
    Builtin Which = Name == "clock" ? Builtin::Clock : Builtin::None;
    if (Name.consume_front("_Z") && !Name.consumeInteger(10, Length))
      if (Name = Name.take_front(Length); Name.consume_front("__vkcc_"))
        Which = named(Name);
    if (Which == Builtin::None || !F.isDeclaration())
      continue;
    for (User *U : make_early_inc_range(F.users()))
      if (auto *Call = dyn_cast<CallInst>(U); Call && Call->getCalledFunction() == &F) {
        IRBuilder<> B(Call);
        Call->replaceAllUsesWith(
            callBuiltin(B, Which, Call->getType(), SmallVector<Value *>(Call->args())));
        Call->eraseFromParent();
      }
  }
}

} // namespace vkcc
