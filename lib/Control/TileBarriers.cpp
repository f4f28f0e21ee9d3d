#include "Control/TileBarriers.h"

#include "IR/Builtins.h"
#include "IR/Rewrite.h"

namespace vkcc {
namespace {

/// Tiles of 2, 4, 8 and 16 warps. Each size has a word in shared memory, with a bit for each warp.
constexpr unsigned NumSizes = 4;

void lower(CallInst &Barrier, GlobalVariable &Waiting) {
  Builder B(&Barrier);
  Type *Word = B.getInt32Ty();
  Value *Warps = builtinOf(&Barrier) == Builtin::TileBarrier
                     ? B.CreateLShr(Barrier.getArgOperand(0), 5)
                     : B.getInt32(32);
  Value *Warp = B.CreateLShr(callBuiltin(B, Builtin::LocalIndex, Word), 5);
  Value *Tile = B.CreateShl(B.CreateLShr(B.getInt32(-1), B.CreateSub(B.getInt32(32), Warps)),
                            B.CreateAnd(Warp, B.CreateNeg(Warps)));
  const auto WordOf = [&](unsigned Size) {
    return B.CreateConstInBoundsGEP1_32(Word, &Waiting, Size);
  };
  const auto Synchronize = [&] { callBuiltin(B, Builtin::Barrier, B.getVoidTy()); };
  buildDoWhile(B, B.getInt32(0), [&](Value *Nothing) {
    // Every invocation clears the words, since any other may have returned.
    Synchronize();
    for (unsigned Size = 0; Size != NumSizes; ++Size)
      B.CreateStore(B.getInt32(0), WordOf(Size));
    Synchronize();
    for (unsigned Size = 0; Size != NumSizes; ++Size)
      buildIf(B, B.CreateICmpEQ(Warps, B.getInt32(2 << Size)), [&] {
        B.CreateAtomicRMW(AtomicRMWInst::Or, WordOf(Size), B.CreateShl(B.getInt32(1), Warp), {},
                          AtomicOrdering::Monotonic);
      });
    Synchronize();
    Value *Behind = B.getInt32(0);
    for (unsigned Size = 0; Size != NumSizes; ++Size) {
      Value *Smaller = B.CreateICmpUGT(Warps, B.getInt32(2 << Size));
      Behind = B.CreateOr(Behind,
                          B.CreateSelect(Smaller, B.CreateLoad(Word, WordOf(Size)), B.getInt32(0)));
    }
    return std::pair(Nothing, B.CreateIsNotNull(B.CreateAnd(Behind, Tile)));
  });
  Barrier.eraseFromParent();
}

} // namespace

void lowerTileBarriers(Program &P) {
  for (Function *Kernel : P.kernels()) {
    SmallVector<CallInst *> Barriers = callsOf(*Kernel, Builtin::TileBarrier);
    if (Barriers.empty())
      continue;
    append_range(Barriers, callsOf(*Kernel, Builtin::Barrier));
    GlobalVariable *Waiting =
        createVariable(P.M, ArrayType::get(Type::getInt32Ty(P.M.getContext()), NumSizes),
                       Space::Shared, "tiles.waiting");
    for (CallInst *Barrier : Barriers)
      lower(*Barrier, *Waiting);
  }
}

} // namespace vkcc
