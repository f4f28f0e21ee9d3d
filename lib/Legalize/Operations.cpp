#include "Legalize/Operations.h"

#include "IR/Library.h"
#include "IR/Rewrite.h"

namespace vkcc {

void expandOperations(Program &P) {
  do {
    for (Function *F : P.definitions()) {
      const bool HasInt64 = mayUseInt64(*F, P.Opts);
      removeUnreachableBlocks(*F);
      expandConstantExpressions(*F);
      flattenValues(*F);
      expandAll(*F, [&](Instruction &I) -> Value * {
        if (I.getType()->isVectorTy())
          return nullptr;
        if (Value *New = expandIntrinsic(I))
          return New;
        if (Value *New = expandDivision(I))
          return New;
        if (Value *New = expandConversion(I, P.Opts, HasInt64))
          return New;
        return expandFloat(I, P.Opts);
      });
      // Some intrinsics returned structs.
      flattenValues(*F);
    }
  } while (linkLibrary(P));
}

} // namespace vkcc
