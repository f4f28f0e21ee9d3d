#include "Legalize/Clock.h"

#include "IR/Builtins.h"
#include "IR/Rewrite.h"

namespace vkcc {

void lowerClock(Program &P) {
  for (Function *Kernel : P.kernels())
    for (CallInst *Call : callsOf(*Kernel, Builtin::Clock)) {
      IRBuilder<> B(Call);
      // Mesa removes a loop that only reads the clock.
      callBuiltin(B, Builtin::Fence, B.getVoidTy(),
                  {B.getInt32(unsigned(detail::order::seq_cst)),
                   B.getInt32(unsigned(detail::scope::work_group))});
      Value *Words = callBuiltin(B, Builtin::ClockWords, FixedVectorType::get(B.getInt32Ty(), 2));
      Value *Low = B.CreateZExt(B.CreateExtractElement(Words, B.getInt32(0)), Call->getType());
      Value *High = B.CreateZExt(B.CreateExtractElement(Words, B.getInt32(1)), Call->getType());
      replaceAndErase(*Call, B.CreateOr(Low, B.CreateShl(High, 32)));
    }
}

} // namespace vkcc
