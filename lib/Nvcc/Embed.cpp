#include "Nvcc/Embed.h"

#include "Driver/Compile.h"
#include "Nvcc/HostTools.h"

#include "llvm/Demangle/Demangle.h"
#include "llvm/IR/ReplaceConstant.h"
#include "llvm/Support/EndianStream.h"
#include "llvm/Transforms/Utils/Cloning.h"
#include "llvm/Transforms/Utils/ModuleUtils.h"

#include <vkcc/cuda/detail/registration.h>

namespace vkcc::nvcc {
namespace {

/// The first that programs may use.
constexpr int ConstructorPriority = 101;

GlobalVariable *defineConstant(Module &M, Constant *Value, const Twine &Name) {
  auto *Variable = new GlobalVariable(M, Value->getType(), /*isConstant=*/true,
                                      GlobalValue::PrivateLinkage, Value, Name);
  Variable->setAlignment(Align(8));
  return Variable;
}

Constant *defineText(Module &M, StringRef Text) {
  return defineConstant(M, ConstantDataArray::getString(M.getContext(), Text), "vkcc.text");
}

Constant *defineTable(Module &M, ArrayRef<Constant *> Rows) {
  if (Rows.empty())
    return ConstantPointerNull::get(PointerType::getUnqual(M.getContext()));
  return defineConstant(
      M, ConstantArray::get(ArrayType::get(Rows.front()->getType(), Rows.size()), Rows),
      "vkcc.table");
}

Function *defineCaller(Module &M, StringRef Callee, ArrayRef<Value *> Arguments) {
  IRBuilder<> B(M.getContext());
  Function *Caller = Function::Create(FunctionType::get(B.getVoidTy(), false),
                                      GlobalValue::InternalLinkage, Callee + ".call", M);
  B.SetInsertPoint(BasicBlock::Create(M.getContext(), "", Caller));
  B.CreateCall(
      M.getOrInsertFunction(Callee, B.getVoidTy(), B.getPtrTy(), B.getPtrTy(), B.getInt64Ty()),
      Arguments);
  B.CreateRetVoid();
  return Caller;
}

bool redirectManaged(Module &M, GlobalObject &Placeholder) {
  IRBuilder<> B(M.getContext());
  FunctionCallee Lookup =
      M.getOrInsertFunction("vkcc_cuda_managed_address", B.getPtrTy(), B.getPtrTy());
  // The answer never changes, so a loop need ask only once.
  for (const Attribute::AttrKind Kind : {Attribute::NoUnwind, Attribute::WillReturn})
    cast<Function>(Lookup.getCallee())->addFnAttr(Kind);
  cast<Function>(Lookup.getCallee())->setDoesNotAccessMemory();
  convertUsersOfConstantsToInstructions(&Placeholder);
  Placeholder.removeDeadConstantUsers();
  for (Use *Each : SmallVector<Use *>(make_pointer_range(Placeholder.uses()))) {
    auto *By = dyn_cast<Instruction>(Each->getUser());
    if (!By)
      return complain(M.getSourceFileName() + ": the address of the __managed__ variable '" +
                      demangle(Placeholder.getName()) +
                      "' is no constant; take it inside a function");
    auto *Phi = dyn_cast<PHINode>(By);
    B.SetInsertPoint(Phi ? Phi->getIncomingBlock(*Each)->getTerminator() : By);
    Value *Address = B.CreateCall(Lookup, &Placeholder);
    Phi ? Phi->setIncomingValueForBlock(Phi->getIncomingBlock(*Each), Address) : Each->set(Address);
  }
  return true;
}

/// Variables need a module, and a module needs an entry point.
void addIdleKernel(Translation &Input) {
  LLVMContext &Context = Input.M->getContext();
  Function *Idle = Function::Create(FunctionType::get(Type::getVoidTy(Context), false),
                                    GlobalValue::ExternalLinkage, "vkcc.idle", *Input.M);
  Idle->addFnAttr(KernelAttribute);
  ReturnInst::Create(Context, BasicBlock::Create(Context, "", Idle));
  Input.Reflection.kernels.emplace_back().name = Idle->getName();
}

} // namespace

std::optional<std::vector<CompiledModule>> compileImage(const Request &R,
                                                        const Translation &Input) {
  if (Input.Reflection.kernels.empty()) {
    if (Input.Reflection.variables.empty())
      return std::vector<CompiledModule>();
    Translation WithKernel{CloneModule(*Input.M), Input.Reflection, nullptr};
    addIdleKernel(WithKernel);
    return compileImage(R, WithKernel);
  }
  Diagnostics Diags;
  std::optional<Compilation> Built = compile(R, [&](const Options &) { return &Input; }, Diags);
  Diags.print(errs());
  return Built ? std::optional(std::move(Built->Modules)) : std::nullopt;
}

GlobalVariable *defineImage(Module &M, ArrayRef<CompiledModule> Variants, unsigned Architecture) {
  IRBuilder<> B(M.getContext());
  SmallVector<Constant *> Codes;
  for (const CompiledModule &Each : Variants)
    Codes.push_back(ConstantStruct::getAnon(
        {defineConstant(M, ConstantDataArray::get(M.getContext(), Each.Words), "vkcc.module"),
         B.getInt64(Each.Words.size() * sizeof(uint32_t)),
         defineText(M, "the program's device code")}));
  return defineConstant(M,
                        ConstantStruct::getAnon({defineTable(M, Codes), B.getInt32(Codes.size()),
                                                 B.getInt32(Architecture)}),
                        "vkcc.image");
}

Constant *embedUnit(Module &M, uint64_t Id, unsigned Architecture, StringRef Bitcode) {
  std::string Bytes;
  raw_string_ostream OS(Bytes);
  support::endian::write_array<uint64_t>(OS, {Id, Architecture, Bitcode.size()},
                                         endianness::little);
  (OS << Bitcode).write_zeros(offsetToAlignment(Bitcode.size(), Align(8)));
  GlobalVariable *Unit = defineConstant(
      M, ConstantDataArray::getString(M.getContext(), Bytes, /*AddNull=*/false), "vkcc.unit");
  Unit->setSection(UnitSection);
  Unit->setMetadata(LLVMContext::MD_exclude, MDNode::get(M.getContext(), {}));
  appendToCompilerUsed(M, Unit);
  return M.getOrInsertGlobal((ImagePrefix + utohexstr(Id)).str(), Type::getInt8Ty(M.getContext()));
}

bool registerSymbols(Module &M, Constant *Image, ArrayRef<HostSymbol> Symbols) {
  IRBuilder<> B(M.getContext());
  SmallVector<Constant *> Rows;
  for (const HostSymbol &Each : Symbols) {
    if (Each.Managed && !redirectManaged(M, *Each.Address))
      return false;
    const uint32_t Kind = isa<Function>(Each.Address) ? VKCC_CUDA_KERNEL
                          : Each.Managed              ? VKCC_CUDA_MANAGED
                                                      : VKCC_CUDA_VARIABLE;
    Rows.push_back(ConstantStruct::getAnon(
        {Each.Address, defineText(M, Each.Symbol), B.getInt32(Kind), B.getInt32(Each.MaxThreads)}));
  }
  if (Rows.empty())
    return true;
  const std::array<Value *, 3> Arguments{Image, defineTable(M, Rows), B.getInt64(Rows.size())};
  appendToGlobalCtors(M, defineCaller(M, "vkcc_cuda_register", Arguments), ConstructorPriority);
  appendToGlobalDtors(M, defineCaller(M, "vkcc_cuda_unregister", Arguments), ConstructorPriority);
  return true;
}

} // namespace vkcc::nvcc
