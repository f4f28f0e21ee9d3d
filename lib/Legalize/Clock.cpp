#include "Legalize/Clock.h"

#include "IR/Builtins.h"
#include "IR/Rewrite.h"

namespace vkcc {
namespace {

void lower(CallInst &Call) {
  IRBuilder<> B(&Call);
  // Mesa removes a loop that only reads the clock.
  callBuiltin(B, Builtin::Fence, B.getVoidTy(),
              {B.getInt32(unsigned(detail::order::seq_cst)),
               B.getInt32(unsigned(detail::scope::work_group))});
  Value *Words = callBuiltin(B, Builtin::ClockWords, FixedVectorType::get(B.getInt32Ty(), 2),
                             {B.getInt32(builtinOf(&Call) == Builtin::Timer)});
  Value *Low = B.CreateZExt(B.CreateExtractElement(Words, B.getInt32(0)), Call.getType());
  Value *High = B.CreateZExt(B.CreateExtractElement(Words, B.getInt32(1)), Call.getType());
  replaceAndErase(Call, B.CreateOr(Low, B.CreateShl(High, 32)));
}

} // namespace

void lowerClock(Program &P) {
  for (Function *Kernel : P.kernels())
    for (const Builtin Which : {Builtin::Clock, Builtin::Timer})
      for (CallInst *Call : callsOf(*Kernel, Which))
        // libcu++ reads the time only to sleep, and its waits must run on devices with no clock.
        if (Call->use_empty())
          Call->eraseFromParent();
        else
          lower(*Call);
}

} // namespace vkcc
