#include "Frontend/EntryPoints.h"

#include "IR/Rewrite.h"

namespace vkcc {
namespace {

/// Gives `Entry` a scope, so that the locations in `Body` say where they were inlined.
DebugLoc addScope(Function &Entry, const Function &Body) {
  const DISubprogram *Inner = Body.getSubprogram();
  if (!Inner)
    return {};
  DISubprogram *Scope = DISubprogram::getDistinct(
      Entry.getContext(), Inner->getFile(), Entry.getName(), "", Inner->getFile(), Inner->getLine(),
      Inner->getType(), Inner->getLine(), nullptr, 0, 0, DINode::FlagThunk,
      DISubprogram::SPFlagDefinition, Inner->getUnit());
  Entry.setSubprogram(Scope);
  return DILocation::get(Entry.getContext(), Inner->getLine(), 1, Scope);
}

Value *readArgument(IRBuilderBase &B, GlobalVariable &Parameter, Argument &Formal) {
  Type *Ty = Parameter.getValueType();
  const Align Alignment = *Parameter.getAlign();
  // The inliner's own copy would be aligned further than the parameter, and so could not be left
  // out.
  if (none_of(Formal.getParent()->users(), IsaPred<CallBase>))
    Formal.removeAttr(Attribute::ByVal);
  if (Formal.hasByValAttr())
    return &Parameter;
  if (Ty->isAggregateType()) {
    AllocaInst *Copy = B.CreateAlloca(Ty);
    Copy->setAlignment(Alignment);
    B.CreateMemCpy(Copy, Alignment, &Parameter, Alignment, sizeOf(*Parameter.getParent(), Ty));
    return Copy;
  }
  const bool IsBool = Formal.getType()->isIntegerTy(1);
  Value *Loaded = B.CreateAlignedLoad(IsBool ? Ty : Formal.getType(), &Parameter, Alignment);
  return IsBool ? B.CreateIsNotNull(Loaded) : Loaded;
}

} // namespace

bool addEntryPoint(Function &Body, const abi::Kernel &Info, ArrayRef<ParameterType> Parameters) {
  Module &M = *Body.getParent();
  if (GlobalValue *Namesake = M.getNamedValue(Info.name)) {
    if (isa<Function>(Namesake) && Namesake->isDeclaration())
      return false;
    Namesake->setName(Info.name + ".body");
  }
  Function *Entry = Function::Create(FunctionType::get(Type::getVoidTy(M.getContext()), false),
                                     GlobalValue::ExternalLinkage, Info.name, M);
  Entry->addFnAttr(KernelAttribute);
  Entry->setConvergent();
  Entry->setDoesNotThrow();

  IRBuilder<> B(BasicBlock::Create(M.getContext(), "entry", Entry));
  B.SetCurrentDebugLocation(addScope(*Entry, Body));
  SmallVector<Value *> Arguments;
  for (const auto [Index, Parameter] : enumerate(Parameters)) {
    GlobalVariable *Variable = createVariable(M, Parameter.InMemory, Space::Parameter,
                                              Info.name + "." + Info.parameters[Index].name, Index);
    Variable->setAlignment(Parameter.Alignment);
    if (Parameter.Marked)
      Variable->addAttribute(ShapeAttribute, utostr(Parameter.Marked->Index));
    Arguments.push_back(readArgument(B, *Variable, *Body.getArg(Index)));
  }
  CallInst *Call = B.CreateCall(&Body, Arguments);
  Call->setCallingConv(Body.getCallingConv());
  Call->setAttributes(Body.getAttributes().removeFnAttributes(M.getContext()));
  B.CreateRetVoid();
  return true;
}

} // namespace vkcc
