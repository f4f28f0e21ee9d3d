#include "Checks/CheckShared.h"

#include "Analysis/Origins.h"
#include "Checks/Watch.h"
#include "IR/ArgumentWords.h"
#include "IR/Builtins.h"
#include "IR/Library.h"
#include "IR/Rewrite.h"

#include "llvm/Analysis/ValueTracking.h"
#include "llvm/Demangle/Demangle.h"
#include "llvm/Transforms/Utils/Local.h"

#include <vkcc/abi.h>

namespace vkcc {
namespace {

/// One instruction's access through one pointer.
struct Watched {
  Instruction *At;
  Value *Pointer;
  Value *Size;
  Align Known;
  unsigned Flags;
  SmallVector<GlobalVariable *, 2> Variables{};
  unsigned Site = 0, UnwrittenSite = 0;
};

bool isSameForAll(const Value *V, unsigned Depth = 0) {
  const auto *I = dyn_cast<Instruction>(V);
  if (!I)
    return true;
  if (const auto *Load = dyn_cast<LoadInst>(I)) {
    const auto *From = dyn_cast<GlobalVariable>(getUnderlyingObject(Load->getPointerOperand()));
    if (!From || spaceOf(*From) != Space::Parameter)
      return false;
  } else if (builtinOf(I) != Builtin::None
                 ? effectsOf(builtinOf(I)) != Effects::Pure
                 : isa<PHINode, AllocaInst>(I) || I->mayReadOrWriteMemory()) {
    return false;
  }
  return Depth < 8 &&
         all_of(
             I->operand_values(), [&](const Value *Each) { return isSameForAll(Each, Depth + 1); });
}

SmallVector<Watched, 2> accessesOf(Instruction &I) {
  using namespace watch;
  const auto Bytes = [&](uint64_t Count) {
    return ConstantInt::get(Type::getInt32Ty(I.getContext()), Count);
  };
  if (Value *Pointer = accessedPointer(I)) {
    const uint64_t Size = I.getDataLayout().getTypeStoreSize(accessedType(I));
    return {{&I, Pointer, Bytes(Size),
             isa<LoadInst, StoreInst>(I) ? getLoadStoreAlignment(&I) : Align(Size),
             (readsNothing(I) ? 0U : Reads) | (writesNothing(I) ? 0U : Writes) |
                 (I.isAtomic() ? Atomic : 0U) | (I.isVolatile() ? Volatile : 0U) |
                 (isa<StoreInst>(I) && isSameForAll(I.getOperand(0)) ? SameValue : 0U)}};
  }
  SmallVector<Watched, 2> Found;
  if (auto *Copy = dyn_cast<MemTransferInst>(&I))
    Found.push_back(
        {&I, Copy->getRawSource(), Copy->getLength(), Copy->getSourceAlign().valueOrOne(), Reads});
  if (auto *Fill = dyn_cast<MemIntrinsic>(&I)) {
    Found.push_back(
        {&I, Fill->getRawDest(), Fill->getLength(), Fill->getDestAlign().valueOrOne(),
         Writes | (isa<MemSetInst>(I) && isSameForAll(I.getOperand(1)) ? SameValue : 0U)});
  } else if (auto *Call = dyn_cast<CallInst>(&I);
             Call && builtinOf(Call) == Builtin::None && !isa<IntrinsicInst>(Call)) {
    // Such functions as `sincos` return results through pointers.
    if (Call->arg_size() > 1 && Call->getArgOperand(0)->getType()->isFloatingPointTy())
      for (Value *Operand : Call->args())
        if (Operand->getType()->isPointerTy())
          Found.push_back({&I, Operand, Bytes(4), Align(4), Writes});
  }
  return Found;
}

std::string nameOf(ArrayRef<GlobalVariable *> Variables) {
  if (Variables.size() != 1 || spaceOf(*Variables.front()) == Space::DynamicShared)
    return "shared memory";
  const std::string Full = demangle(Variables.front()->getName());
  const StringRef Name = Full;
  return ("'" + Name.substr(Name.find_last_of(':') + 1).split(' ').first.split('.').first + "'")
      .str();
}

bool isWarpBarrier(const Instruction &I) {
  return is_contained({Builtin::WarpSync, Builtin::SubgroupBarrier}, builtinOf(&I));
}

class Watcher {
public:
  Watcher(Program &P, Function &Kernel) : P(P), Kernel(Kernel), B(Kernel.getContext()) {}

  void run() {
    findAccesses();
    if (Accesses.empty())
      return;
    const SmallVector<Instruction *> Original = collectBackwards(Kernel);
    keepLoops();
    layOut();
    addSites();
    start();
    for (const Watched &Each : reverse(Accesses))
      watchAccess(Each);
    for (Instruction *I : Original)
      watchOrder(*I);
  }

private:
  void findAccesses() {
    removeUnreachableBlocks(Kernel);
    expandConstantExpressions(Kernel);
    const Origins From(Kernel);
    for (Instruction &I : instructions(Kernel))
      for (Watched &Each : accessesOf(I)) {
        const SmallBitVector Set = From.of(Each.Pointer);
        for (const unsigned Index : Set.set_bits())
          if (const Origin &To = From.all()[Index];
              To.Variable && is_contained({Space::Shared, Space::DynamicShared}, To.space()))
            Each.Variables.push_back(cast<GlobalVariable>(To.Variable));
        if (!Each.Variables.empty())
          Accesses.push_back(std::move(Each));
      }
  }

  /// Each watched access is long, so unrolling a loop with one would take minutes to compile.
  void keepLoops() {
    const LoopInfo Loops((DominatorTree(Kernel)));
    SmallPtrSet<Loop *, 16> Kept;
    for (const Watched &Each : Accesses)
      for (Loop *L = Loops.getLoopFor(Each.At->getParent()); L && Kept.insert(L).second;
           L = L->getParentLoop())
        L->setLoopAlreadyUnrolled();
  }

  /// The granule is the largest that no access splits. Memory that is sized at launch comes last.
  void layOut() {
    for (const Watched &Each : Accesses) {
      const auto *Size = dyn_cast<ConstantInt>(Each.Size);
      Granule = std::min(Granule, commonAlignment(Each.Known, Size ? Size->getZExtValue() : 1));
    }
    for (const bool Dynamic : {false, true})
      for (const Watched &Each : Accesses)
        for (GlobalVariable *Variable : Each.Variables)
          if ((spaceOf(*Variable) == Space::DynamicShared) == Dynamic &&
              Offsets.try_emplace(Variable, StaticBytes).second) {
            StaticBytes += alignTo(sizeOf(P.M, Variable->getValueType()), 4);
            HasDynamic |= Dynamic;
          }
    const unsigned Factor = 4 * watch::CellWords / Granule.value();
    P.info(Kernel).shadow_size = 4 * watch::ClockWords + Factor * StaticBytes;
    P.info(Kernel).shadow_factor = HasDynamic ? Factor : 0;
  }

  /// Those of races come first and together, since a record has few bits for them.
  void addSites() {
    FirstSite = P.info(Kernel).sites.size();
    std::map<std::pair<const DILocation *, std::string>, unsigned> Known;
    const auto SiteOf = [&](const Watched &Each, abi::SiteKind Kind, const std::string &Message) {
      const auto [Entry, IsNew] = Known.try_emplace({Each.At->getDebugLoc(), Message});
      abi::Site Site;
      Site.kind = Kind;
      Site.message = Message;
      return IsNew ? Entry->second = P.addSite(*Each.At, std::move(Site)) : Entry->second;
    };
    if (P.Opts.CheckRaces)
      for (Watched &Each : Accesses)
        Each.Site =
            SiteOf(Each, abi::SiteKind::race,
                   (Each.Flags & watch::Writes ? "writes " : "reads ") + nameOf(Each.Variables));
    for (Watched &Each : Accesses)
      if (P.Opts.CheckUninitialized && Each.Flags & watch::Reads)
        Each.UnwrittenSite = 1 + SiteOf(Each, abi::SiteKind::uninitialized,
                                        "uninitialized read: no thread has written this part of " +
                                            nameOf(Each.Variables));
  }

  Value *dynamicBytes() {
    return B.CreateAnd(B.CreateAdd(specConstant(B, VKCC_SPEC_DYNAMIC_SHARED, 0), B.getInt32(3)),
                       -4);
  }

  void start() {
    using namespace watch;
    const auto Has = [&](Builtin Which) { return !callsOf(Kernel, Which).empty(); };
    const bool Strong =
        any_of(Accesses, [](const Watched &Each) { return Each.Flags & (Atomic | Volatile); });
    Modes =
        (P.Opts.CheckRaces ? FindsRaces : 0U) | (P.Opts.Cuda ? InStep : 0U) |
        (P.Opts.CheckRaces && any_of(instructions(Kernel), isWarpBarrier) ? HasWarpBarriers : 0U) |
        (Strong && Has(Builtin::Fence) ? HasFences : 0U);
    const abi::Kernel &Info = P.info(Kernel);
    State = createLocal(Kernel, ArrayType::get(B.getInt32Ty(), StateWords), "watch");
    B.SetInsertPoint(Kernel.getEntryBlock().getFirstNonPHIOrDbgOrAlloca());
    Value *Words = B.getInt32(Info.shadow_size / 4);
    if (HasDynamic)
      Words = B.CreateAdd(
          Words, B.CreateMul(B.CreateLShr(dynamicBytes(), 2), B.getInt32(Info.shadow_factor)));
    Shadow = B.CreateGEP(B.getInt32Ty(), suppliedPointer(B, abi::Supply::shadow),
                         B.CreateMul(groupInDispatch(B), Words));
    Value *Threads = B.getInt32(1);
    for (const auto [Axis, Fixed] : enumerate(Info.workgroup))
      Threads = B.CreateMul(Threads, Fixed != 0 ? B.getInt32(Fixed)
                                                : specConstant(B, VKCC_SPEC_WORKGROUP_X + Axis, 1));
    Value *WarpSize = B.getInt32(32);
    if (Has(Builtin::SubgroupBarrier) && !Has(Builtin::WarpSync))
      WarpSize = callBuiltin(B, Builtin::SubgroupSize, B.getInt32Ty());
    tell("start", {Shadow, Words, Threads, B.getInt32(Modes), B.getInt32(FirstSite), WarpSize});
    callBuiltin(B, Builtin::Barrier, B.getVoidTy());
  }

  void tell(StringRef What, ArrayRef<Value *> Operands = {}) {
    SmallVector<Value *> All{State};
    append_range(All, Operands);
    callLibrary(B, "watch_" + What, B.getVoidTy(), All);
  }

  /// An access outside its variable covers no granule.
  void watchAccess(const Watched &Each) {
    B.SetInsertPoint(Each.At);
    Type *Long = B.getInt64Ty();
    Value *Size = B.CreateZExtOrTrunc(Each.Size, B.getInt32Ty());
    Value *First = B.getInt32(0);
    Value *End = First;
    for (GlobalVariable *Variable : Each.Variables) {
      Value *Length = spaceOf(*Variable) == Space::DynamicShared
                          ? dynamicBytes()
                          : B.getInt32(sizeOf(P.M, Variable->getValueType()));
      Value *Here = B.Insert(new PtrToIntInst(Each.Pointer, Long));
      Value *Distance = B.CreateSub(Here, B.Insert(new PtrToIntInst(Variable, Long)));
      Value *Inside = B.CreateICmpULT(Distance, B.CreateZExt(Length, Long));
      Value *Within = B.CreateTrunc(Distance, B.getInt32Ty());
      Value *Start = B.CreateAdd(Within, B.getInt32(Offsets.at(Variable)));
      Value *Fits = B.CreateBinaryIntrinsic(Intrinsic::umin, Size, B.CreateSub(Length, Within));
      First = B.CreateSelect(Inside, Start, First);
      End = B.CreateSelect(Inside, B.CreateAdd(Start, Fits), End);
    }
    tell("access", {Shadow, B.CreateLShr(First, Log2(Granule)), B.CreateLShr(End, Log2(Granule)),
                    B.getInt32(Each.Flags), B.getInt32(Each.Site), B.getInt32(Each.UnwrittenSite)});
  }

  /// A read that races with a write may well come first. So an unwritten read is reported only once
  /// the others have had the time to find a race.
  void watchOrder(Instruction &I) {
    const Builtin Which = builtinOf(&I);
    const bool Ends = isa<ReturnInst>(I) || Which == Builtin::Fail;
    B.SetInsertPoint(&I);
    if (Which == Builtin::Fence && Modes & watch::HasFences)
      tell("fence");
    if ((Ends || Which == Builtin::Barrier) && P.Opts.CheckRaces)
      tell("report_race");
    if (isa<ReturnInst>(I) && P.Opts.CheckRaces && P.Opts.CheckUninitialized)
      callBuiltin(B, Builtin::Barrier, B.getVoidTy());
    if (Which == Builtin::Barrier || isWarpBarrier(I))
      watchBarrier(cast<CallInst>(I));
    if ((Ends || Which == Builtin::Barrier) && P.Opts.CheckUninitialized)
      tell("report_unwritten");
  }

  /// Leaves `B` after it.
  void watchBarrier(CallInst &Barrier) {
    const Builtin Which = builtinOf(&Barrier);
    const bool OfWorkgroup = Which == Builtin::Barrier;
    // The shadow is in a buffer, which a barrier for shared memory alone would not order.
    const auto Wait = [&] {
      callBuiltin(B, Which, B.getVoidTy(),
                  OfWorkgroup ? SmallVector<Value *>() : SmallVector<Value *>(Barrier.args()));
    };
    B.SetInsertPoint(Barrier.getNextNode());
    B.SetCurrentDebugLocation(Barrier.getDebugLoc());
    tell("arrive", {Shadow, B.getInt1(OfWorkgroup)});
    Wait();
    tell("leave", {Shadow, B.getInt1(OfWorkgroup)});
    if (Modes & watch::HasWarpBarriers)
      Wait();
    Barrier.eraseFromParent();
  }

  Program &P;
  Function &Kernel;
  IRBuilder<> B;
  SmallVector<Watched, 0> Accesses;
  Align Granule{4};
  DenseMap<GlobalVariable *, uint32_t> Offsets;
  uint32_t StaticBytes = 0;
  bool HasDynamic = false;
  unsigned Modes = 0, FirstSite = 0;
  Value *State = nullptr, *Shadow = nullptr;
};

} // namespace

void checkShared(Program &P) {
  if (P.Opts.checksShared())
    for (Function *Kernel : P.kernels())
      Watcher(P, *Kernel).run();
}

} // namespace vkcc
