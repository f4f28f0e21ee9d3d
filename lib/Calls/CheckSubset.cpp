#include "Calls/CheckSubset.h"

#include "IR/Builtins.h"
#include "IR/Library.h"

#include "llvm/Demangle/Demangle.h"

namespace vkcc {
namespace {

bool isTooWide(const Type *Ty) {
  return Ty->getScalarType()->isFloatingPointTy() && Ty->getScalarSizeInBits() > 64;
}

class Checker {
public:
  explicit Checker(Program &P) : P(P) {}

  void check(Function &Kernel) {
    Seen.clear();
    for (Instruction &I : instructions(Kernel)) {
      if (isTooWide(I.getType()) ||
          any_of(I.operands(), [](const Value *V) { return isTooWide(V->getType()); }))
        P.Diags.error(I,
                      Twine("no device has 'long double' or other floating-point types wider than "
                            "64 bits; ") +
                          (isInSystemHeader(I)
                               ? "this library function uses one, so write your own with 'double'"
                               : "use 'double'"));
      else if (auto *Local = dyn_cast<AllocaInst>(&I);
               Local && !Local->isStaticAlloca() && P.Opts.narrows())
        P.Diags.error(I,
                      "a local array of variable size cannot be narrowed; give it the largest "
                      "size that it needs, or use emulate for narrow",
                      Cause::Float64Width);
      else if (auto *Call = dyn_cast<CallInst>(&I))
        checkCall(*Call);
      for (const Value *Operand : I.operands())
        checkVariables(I, Operand);
    }
  }

private:
  void checkCall(const CallInst &Call) {
    const Function &Callee = *Call.getCalledFunction();
    const StringRef Name = Callee.getName();
    if (isa<ConstrainedFPIntrinsic>(Call))
      return P.Diags.error(Call, "a device has no floating-point environment; remove the "
                                 "FENV_ACCESS, FENV_ROUND or float_control pragma");
    if (Callee.isIntrinsic() || builtinOf(&Call) != Builtin::None || Name == "printf")
      return;
    if (!Callee.isDeclaration())
      P.Diags.error(Call, "'" + demangle(Name) + "' cannot be inlined into a kernel; remove its " +
                              "use of labels as values or of setjmp");
    else if (Name.starts_with("__builtin_ia32_") || Name.starts_with("_mm_"))
      P.Diags.error(Call, "'" + Name +
                              "' is an instruction of the host's processor; write the operation in "
                              "C++, under #ifdef __VKCC__");
    else if (Name == "__dynamic_cast")
      P.Diags.error(Call, "a kernel cannot use dynamic_cast here; use a virtual function, or a "
                          "tag and static_cast");
    else if (!libraryDefines(Callee))
      P.Diags.error(
          Call,
          "'" + demangle(Name) +
              "' is not defined in this file, and a kernel cannot call the host; "
              "include its definition, or compile both files together (with vkcc-nvcc, -rdc=true)");
  }

  void checkVariables(const Instruction &At, const Value *V) {
    if (!isa<GlobalVariable, ConstantExpr, ConstantAggregate>(V) || !Seen.insert(V).second)
      return;
    if (const auto *Variable = dyn_cast<GlobalVariable>(V);
        Variable && Variable->isDeclaration() && spaceOf(*Variable) == Space::Constant) {
      const std::string Name = demangle(Variable->getName());
      StringRef Short = Name;
      Short.consume_front("guard variable for ");
      P.Diags.error(
          At,
          "'" + Short +
              "' is a variable of the host, which a kernel cannot reach; pass it as "
              "an argument, or make it constexpr, with a literal for any call of a math function");
    }
    for (const Value *Operand : cast<Constant>(V)->operands())
      checkVariables(At, Operand);
  }

  Program &P;
  SmallPtrSet<const Value *, 16> Seen;
};

} // namespace

void checkSubset(Program &P) {
  Checker Subset(P);
  for (Function *Kernel : P.kernels())
    Subset.check(*Kernel);
}

} // namespace vkcc
