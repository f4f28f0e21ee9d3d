#include "Calls/Queries.h"

#include "IR/Builtins.h"
#include "IR/Rewrite.h"

namespace vkcc {
namespace {

bool hasAtomics(const Options &Opts, const Type &Ty) {
  if (!Ty.isIntegerTy() && !Ty.isFloatingPointTy())
    return false;
  if (Ty.getScalarSizeInBits() != 64)
    return Ty.getScalarSizeInBits() < 64;
  return Opts.nativeInt64() ||
         (Ty.isDoubleTy() ? Opts.Mode.float64 : Opts.Mode.int64) == abi::Policy::narrow;
}

} // namespace

void answerQueries(Program &P) {
  for (Function *F : P.definitions()) {
    for (CallInst *Query : callsOf(*F, Builtin::HasAddresses))
      replaceAndErase(*Query, ConstantInt::getBool(Query->getType(),
                                                   P.Opts.Mode.pointers == abi::Pointers::address));
    for (CallInst *Query : callsOf(*F, Builtin::HasAtomics)) {
      const bool Answer =
          Query->arg_size() == 1 && hasAtomics(P.Opts, *Query->getArgOperand(0)->getType());
      replaceAndErase(*Query, ConstantInt::getBool(Query->getType(), Answer));
    }
  }
}

} // namespace vkcc
