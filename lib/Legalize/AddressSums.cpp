#include "Legalize/AddressSums.h"

#include "IR/Builtins.h"

#include <vkcc/abi.h>

namespace vkcc {
namespace {

Function *defineSum(Module &M, FunctionType *Ty) {
  Function *Sum = Function::Create(Ty, GlobalValue::InternalLinkage, VKCC_ADDRESS_NAME, M);
  IRBuilder<> B(BasicBlock::Create(M.getContext(), "", Sum));
  Value *Low = B.CreateAdd(Sum->getArg(0), Sum->getArg(2));
  Value *Carry = B.CreateSelect(B.CreateICmpULT(Low, Sum->getArg(2)), B.getInt32(1), B.getInt32(0));
  Value *High = B.CreateAdd(B.CreateAdd(Sum->getArg(1), Sum->getArg(3)), Carry);
  Value *Pair =
      B.CreateInsertElement(Constant::getNullValue(Ty->getReturnType()), Low, B.getInt32(0));
  B.CreateRet(B.CreateInsertElement(Pair, High, B.getInt32(1)));
  return Sum;
}

} // namespace

void lowerAddressSums(Program &P) {
  Function *Sum = nullptr;
  for (Function *Kernel : P.kernels())
    for (CallInst *Call : callsOf(*Kernel, Builtin::AddressSum)) {
      Sum = Sum ? Sum : defineSum(P.M, Call->getFunctionType());
      Call->setCalledFunction(Sum);
    }
}

} // namespace vkcc
