#include "IR/Library.h"

#include "IR/Builtins.h"
#include "IR/Rewrite.h"

#include "llvm/Bitcode/BitcodeReader.h"
#include "llvm/Linker/Linker.h"
#include "llvm/Transforms/Utils/Cloning.h"

#include <vkcc/abi.h>

asm(".pushsection .rodata\n"
    ".balign 8\n"
    "VkccDeviceBitcode: .incbin \"" VKCC_DEVICE_BITCODE "\"\n"
    "VkccDeviceBitcodeEnd:\n"
    ".popsection");
extern "C" __attribute__((visibility("hidden"))) const char VkccDeviceBitcode[],
    VkccDeviceBitcodeEnd[];

namespace vkcc {
namespace {

constexpr StringLiteral Prefix = "__vkcc_";
/// A kernel may have the name of a C function that only the compiler calls.
constexpr StringLiteral OwnCallPrefix = "library.";
constexpr unsigned MaxInlinedSize = 60;

std::unique_ptr<Module> openLibrary(LLVMContext &Context) {
  const StringRef Bitcode(VkccDeviceBitcode, VkccDeviceBitcodeEnd - VkccDeviceBitcode);
  return cantFail(getLazyBitcodeModule({Bitcode, "device library"}, Context));
}

bool isMissing(const Function &F) {
  return F.isDeclaration() && !F.isIntrinsic() && !F.use_empty() &&
         builtinOf(F.user_back()) == Builtin::None;
}

bool staysFunction(const Function &F) {
  return none_of(F.getFunctionType()->subtypes(),
                 [](const Type *Ty) {
                   return !Ty->isFloatingPointTy() &&
                          !(Ty->isIntegerTy() && Ty->getIntegerBitWidth() <= 64);
                 }) &&
         (F.hasFnAttribute(Attribute::NoInline) || F.getInstructionCount() > MaxInlinedSize);
}

/// Points the calls of `Missing` at the name that the library has for it.
void bind(Program &P, Function &Missing, const Module &Library) {
  StringRef Plain = Missing.getName();
  Plain.consume_front(OwnCallPrefix);
  const std::string Fast = (Prefix + "fast_" + Plain).str();
  const std::string Name = (P.Opts.FastMath || P.Opts.ApproximateMath) && Library.getFunction(Fast)
                               ? Fast
                               : (Prefix + Plain).str();
  const Function *Wanted = Library.getFunction(Name);
  for (User *U : make_early_inc_range(Missing.users())) {
    auto *Call = cast<CallInst>(U);
    if (!Wanted || Wanted->getFunctionType() != Call->getFunctionType()) {
      P.Diags.error(*Call, "the device library has no '" + Plain +
                               "' of this type; define it, or include its standard header");
      continue;
    }
    Call->setCalledFunction(P.M.getOrInsertFunction(Name, Call->getFunctionType()));
    Call->setAttributes({});
  }
}

/// Settles the choices that the mode does not leave to the runtime's probes.
void applyMode(Program &P, Function &F) {
  for (CallInst *Call : callsOf(F, Builtin::SpecConstant)) {
    const unsigned Id = constantOperand(*Call, 0);
    const abi::Choice Choice = Id == VKCC_SPEC_SOFT_ROUNDING ? P.Opts.Mode.rounding
                               : Id == VKCC_SPEC_SOFT_FMA32 || Id == VKCC_SPEC_SOFT_FMA64
                                   ? P.Opts.Mode.fma
                                   : abi::Choice::probe;
    // Emulated fma is fused, whatever the device's is.
    if (Id == VKCC_SPEC_SOFT_FMA64 && !P.Opts.nativeFloat64())
      replaceAndErase(*Call, ConstantInt::get(Call->getType(), 0));
    else if (Choice != abi::Choice::probe)
      replaceAndErase(*Call, ConstantInt::get(Call->getType(), Choice == abi::Choice::soft));
  }
}

void inlineSmallFunctions(Function &F) {
  for (SmallVector<CallBase *> Pending = collect<CallBase>(F); !Pending.empty();) {
    CallBase *Call = Pending.pop_back_val();
    const Function &Callee = *Call->getCalledFunction();
    if (InlineFunctionInfo Info;
        !Callee.isDeclaration() && Callee.hasFnAttribute(Attribute::AlwaysInline)) {
      InlineFunction(*Call, Info, false, nullptr, /*InsertLifetime=*/false);
      append_range(Pending, Info.InlinedCallSites);
    }
  }
}

} // namespace

bool libraryDefines(const Function &Declaration) {
  static const StringSet<> Names = [] {
    LLVMContext Context;
    const std::unique_ptr<Module> Library = openLibrary(Context);
    StringSet<> Defined;
    for (const Function &F : *Library)
      Defined.insert(F.getName());
    return Defined;
  }();
  StringRef Name = Declaration.getName();
  Name.consume_front(OwnCallPrefix);
  return Names.contains((Prefix + Name).str());
}

bool isFromLibrary(const Function &F) { return F.getName().starts_with(Prefix); }

CallInst *callLibrary(IRBuilderBase &B, const Twine &Name, Type *Result, ArrayRef<Value *> Args) {
  const auto Params = map_to_vector(Args, [](const Value *Arg) { return Arg->getType(); });
  return B.CreateCall(B.GetInsertBlock()->getModule()->getOrInsertFunction(
                          (OwnCallPrefix + Name).str(), FunctionType::get(Result, Params, false)),
                      Args);
}

bool callsRoutine(const Instruction &I, StringRef Name) {
  const auto *Call = dyn_cast<CallInst>(&I);
  StringRef Called = Call ? Call->getCalledOperand()->getName() : "";
  return Called.consume_front(Prefix) && Called == Name;
}

bool computesOnHalves(const Instruction &I) {
  return callsRoutine(I, "f16x2_add") || callsRoutine(I, "f16x2_mul") ||
         callsRoutine(I, "f16x2_fma");
}

bool linkLibrary(Program &P) {
  SmallVector<Function *> Missing(make_pointer_range(make_filter_range(P.M, isMissing)));
  if (Missing.empty())
    return false;
  std::unique_ptr<Module> Library = openLibrary(P.M.getContext());
  Library->setDataLayout(P.M.getDataLayout());
  Library->setTargetTriple(P.M.getTargetTriple());
  // What an earlier round has linked must be found by its name.
  for (GlobalObject &Part : Library->global_objects())
    if (Part.hasLocalLinkage()) {
      Part.setName(Prefix + "." + Part.getName());
      Part.setLinkage(GlobalValue::ExternalLinkage);
    }
  for (Function *F : Missing)
    bind(P, *F, *Library);
  if (P.Diags.failed())
    return false;

  const SmallPtrSet<Function *, 8> Old(from_range, P.definitions());
  Linker::linkModules(P.M, std::move(Library), Linker::LinkOnlyNeeded);
  adoptBuiltins(P.M);
  for (Function *F : P.definitions()) {
    if (Old.contains(F))
      continue;
    if (!staysFunction(*F)) {
      F->removeFnAttr(Attribute::NoInline);
      F->addFnAttr(Attribute::AlwaysInline);
    }
    applyMode(P, *F);
  }
  for (Function *F : P.definitions())
    if (!F->hasFnAttribute(Attribute::AlwaysInline))
      inlineSmallFunctions(*F);
  removeUnreached(P.M);
  return true;
}

} // namespace vkcc
