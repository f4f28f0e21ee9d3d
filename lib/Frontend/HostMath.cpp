#include "Frontend/HostMath.h"

#include "IR/Rewrite.h"

#include <cmath>

namespace vkcc {
namespace {

/// The C library's own result, as the program would get it. Null where that might set `errno`.
template <class T> Constant *evaluate(T (*Function)(T), const ConstantFP &Operand) {
  const APFloat &Number = Operand.getValueAPF();
  if (APFloat::semanticsPrecision(Number.getSemantics()) != std::numeric_limits<T>::digits)
    return nullptr;
  APInt Bits = Number.bitcastToAPInt();
  const unsigned Bytes = Bits.getBitWidth() / 8;
  T Value = 0;
  StoreIntToMemory(Bits, reinterpret_cast<uint8_t *>(&Value), Bytes);
  Value = Function(Value);
  LoadIntFromMemory(Bits, reinterpret_cast<const uint8_t *>(&Value), Bytes);
  return std::isnormal(Value)
             ? ConstantFP::get(Operand.getType(), APFloat(Number.getSemantics(), Bits))
             : nullptr;
}

Constant *fold(const CallInst &Call) {
  const Function *Callee = Call.getCalledFunction();
  const auto *Operand = Call.arg_size() == 1 ? dyn_cast<ConstantFP>(Call.getOperand(0)) : nullptr;
  if (!Callee || !Callee->isDeclaration() || Call.isNoBuiltin() || Call.isStrictFP() || !Operand ||
      Operand->getType() != Call.getType())
    return nullptr;
  const StringRef Name = Callee->getName();
  if (Name == "logl" || Call.getIntrinsicID() == Intrinsic::log)
    return evaluate(logl, *Operand);
  if (Name == "expm1")
    return evaluate<double>(expm1, *Operand);
  return Name == "expm1f" ? evaluate(expm1f, *Operand) : nullptr;
}

struct FoldHostMath : PassInfoMixin<FoldHostMath> {
  static PreservedAnalyses run(Function &F, FunctionAnalysisManager &) {
    PreservedAnalyses Kept = PreservedAnalyses::all();
    for (CallInst *Call : collect<CallInst>(F))
      if (Constant *Result = fold(*Call)) {
        replaceAndErase(*Call, Result);
        Kept = PreservedAnalyses::allInSet<CFGAnalyses>();
      }
    return Kept;
  }
};

} // namespace

void addHostMathFolding(PassBuilder &Builder) {
  Builder.registerPeepholeEPCallback(
      [](FunctionPassManager &Passes, OptimizationLevel) { Passes.addPass(FoldHostMath()); });
}

} // namespace vkcc
