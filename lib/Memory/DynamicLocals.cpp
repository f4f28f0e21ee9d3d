#include "Memory/DynamicLocals.h"

#include "IR/Rewrite.h"

namespace vkcc {
namespace {

/// Four times the stack that CUDA gives a thread unless it is asked for more.
constexpr uint64_t StackBytes = 4096;

void lower(Program &P, Function &Kernel, ArrayRef<AllocaInst *> Locals) {
  IRBuilder<> B(&*Kernel.getEntryBlock().getFirstInsertionPt());
  AllocaInst *Stack = createLocal(Kernel, ArrayType::get(B.getInt8Ty(), StackBytes), "stack");
  AllocaInst *Used = createLocal(Kernel, B.getInt32Ty(), "stack.used");
  B.CreateStore(B.getInt32(0), Used);
  Stack->setAlignment(Align(16));
  for (AllocaInst *Local : Locals) {
    B.SetInsertPoint(Local);
    const Align Aligned = std::max(Local->getAlign(), Align(16));
    Stack->setAlignment(std::max(Stack->getAlign(), Aligned));
    const uint64_t Element = std::max<uint64_t>(sizeOf(P.M, Local->getAllocatedType()), 1);
    Value *Count = B.CreateZExt(Local->getArraySize(), B.getInt64Ty());
    Value *Start = B.CreateAnd(
        B.CreateAdd(B.CreateLoad(B.getInt32Ty(), Used), B.getInt32(Aligned.value() - 1)),
        B.getInt32(-Aligned.value()));
    Value *End =
        B.CreateAdd(Start, B.CreateMul(B.CreateTrunc(Count, B.getInt32Ty()), B.getInt32(Element)));
    Value *TooMany = B.CreateICmpUGT(Count, B.getInt64(StackBytes / Element));
    failIf(P, *Local, B.CreateOr(TooMany, B.CreateICmpUGT(End, B.getInt32(StackBytes))),
           abi::SiteKind::trap,
           "local arrays of variable size pass the limit of " + Twine(StackBytes) +
               " bytes; use malloc, or a constant size");
    B.SetInsertPoint(Local);
    B.CreateStore(End, Used);
    replaceAndErase(*Local, B.CreateInBoundsPtrAdd(Stack, Start));
  }
  for (IntrinsicInst *Call : collect<IntrinsicInst>(Kernel)) {
    B.SetInsertPoint(Call);
    if (Call->getIntrinsicID() == Intrinsic::stacksave) {
      replaceAndErase(*Call, B.CreateInBoundsPtrAdd(Stack, B.CreateLoad(B.getInt32Ty(), Used)));
    } else if (Call->getIntrinsicID() == Intrinsic::stackrestore) {
      B.CreateStore(B.CreateTrunc(B.CreatePtrDiff(B.getInt8Ty(), Call->getArgOperand(0), Stack),
                                  B.getInt32Ty()),
                    Used);
      Call->eraseFromParent();
    }
  }
  promoteLocals(Kernel);
}

} // namespace

void lowerDynamicLocals(Program &P) {
  for (Function *Kernel : P.kernels()) {
    SmallVector<AllocaInst *> Locals = collect<AllocaInst>(*Kernel);
    erase_if(Locals, [](const AllocaInst *Local) { return Local->isStaticAlloca(); });
    if (!Locals.empty())
      lower(P, *Kernel, Locals);
  }
}

} // namespace vkcc
