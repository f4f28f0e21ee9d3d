#include "Memory/LargeLocals.h"

#include "IR/ArgumentWords.h"
#include "IR/Builtins.h"
#include "IR/Rewrite.h"
#include "Memory/Regions.h"

#include "llvm/Analysis/Utils/Local.h"

#include <vkcc/abi.h>

namespace vkcc {
namespace {

/// The driver has refused 18 KiB.
constexpr uint64_t MostLocalBytes = 16 * 1024;

/// All that is done with the address of a variable.
struct Uses {
  /// The variable is the first. An element's address comes after the one that it is made from.
  SetVector<Instruction *> Pointers;
  SmallVector<Instruction *> Accesses;
  SetVector<Instruction *> Comparisons;
  /// No access crosses a multiple of it.
  uint64_t Unit = 4;
};

/// Nothing unless the addresses only reach whole loads and stores, and meet no others.
std::optional<Uses> usesOf(AllocaInst &Local) {
  constexpr uint64_t MaxUnit = 16;
  Uses Found;
  Found.Pointers.insert(&Local);
  for (size_t Next = 0; Next != Found.Pointers.size(); ++Next)
    for (const Use &Each : Found.Pointers[Next]->uses()) {
      auto *By = cast<Instruction>(Each.getUser());
      if (isa<GetElementPtrInst, PHINode, SelectInst, ICmpInst>(By)) {
        (isa<ICmpInst>(By) ? Found.Comparisons : Found.Pointers).insert(By);
        continue;
      }
      if (!isa<LoadInst, StoreInst>(By) || Each.getOperandNo() != By->getNumOperands() - 1)
        return std::nullopt;
      const uint64_t Size = PowerOf2Ceil(sizeOf(*By->getModule(), getLoadStoreType(By)));
      if (Size > std::min(MaxUnit, getLoadStoreAlignment(By).value()))
        return std::nullopt;
      Found.Unit = std::max(Found.Unit, Size);
      Found.Accesses.push_back(By);
    }
  const auto IsForeign = [&](Value *V) {
    return V->getType()->isPointerTy() && !Found.Pointers.contains(dyn_cast<Instruction>(V));
  };
  for (Instruction *Each : concat<Instruction *const>(Found.Pointers, Found.Comparisons))
    if (any_of(Each->operand_values(), IsForeign))
      return std::nullopt;
  return Found;
}

/// How far into the variable each of those addresses lies.
DenseMap<Value *, Value *> offsetsOf(const Uses &All) {
  IRBuilder<> B(All.Pointers.front());
  Value *Unknown = PoisonValue::get(B.getInt32Ty());
  DenseMap<Value *, Value *> Offsets{{All.Pointers.front(), B.getInt32(0)}};
  for (Instruction *Pointer : drop_begin(All.Pointers)) {
    B.SetInsertPoint(Pointer);
    if (auto *Step = dyn_cast<GetElementPtrInst>(Pointer)) {
      Value *Distance = emitGEPOffset(&B, Step->getDataLayout(), Step);
      Offsets[Pointer] = B.CreateAdd(Offsets.at(Step->getPointerOperand()),
                                     B.CreateTrunc(Distance, B.getInt32Ty()));
    } else if (isa<PHINode>(Pointer)) {
      Offsets[Pointer] = B.CreatePHI(B.getInt32Ty(), 0);
    } else {
      Offsets[Pointer] = B.Insert(SelectInst::Create(Pointer->getOperand(0), Unknown, Unknown));
    }
  }
  for (Instruction *Pointer : All.Pointers)
    if (const auto *Phi = dyn_cast<PHINode>(Pointer))
      for (const auto [Incoming, Block] : zip(Phi->incoming_values(), Phi->blocks()))
        cast<PHINode>(Offsets.at(Phi))->addIncoming(Offsets.at(Incoming), Block);
    else if (isa<SelectInst>(Pointer))
      for (const unsigned Arm : {1, 2})
        cast<User>(Offsets.at(Pointer))->setOperand(Arm, Offsets.at(Pointer->getOperand(Arm)));
  return Offsets;
}

/// The part of the scratch space that belongs to this workgroup.
class GroupSpace {
public:
  GroupSpace(Program &P, Function &Kernel)
      : B(&*Kernel.getEntryBlock().getFirstNonPHIOrDbgOrAlloca()), Invocations(B.getInt32(1)) {
    for (const auto [Axis, Fixed] : enumerate(P.info(Kernel).workgroup))
      Invocations =
          B.CreateMul(Invocations, Fixed != 0 ? B.getInt32(Fixed)
                                              : specConstant(B, VKCC_SPEC_WORKGROUP_X + Axis, 1));
    All = suppliedPointer(B, abi::Supply::scratch);
    Own = callBuiltin(B, Builtin::LocalIndex, B.getInt32Ty());
    First = B.CreateMul(groupInDispatch(B), B.getInt32(P.info(Kernel).scratch_size));
  }

  /// `Offset` and `Size` say where the variable would lie among those of one invocation.
  void take(AllocaInst &Local, uint64_t Offset, uint64_t Size) {
    const std::optional<Uses> Known = usesOf(Local);
    const uint64_t Unit = Known ? Known->Unit : Size;
    Value *Before = B.CreateMul(B.CreateAdd(First, B.getInt32(Offset)), Invocations);
    Value *Start = B.CreateAdd(Before, B.CreateMul(Own, B.getInt32(Unit)));
    if (!Known)
      return replaceAndErase(Local, address(B, Start, Align(Grain)));

    const DenseMap<Value *, Value *> Offsets = offsetsOf(*Known);
    for (Instruction *Comparison : Known->Comparisons) {
      const auto How = ICmpInst::getSignedPredicate(cast<ICmpInst>(Comparison)->getPredicate());
      replaceAndErase(*Comparison, Builder(Comparison)
                                       .CreateICmp(How, Offsets.at(Comparison->getOperand(0)),
                                                   Offsets.at(Comparison->getOperand(1))));
    }
    for (Instruction *Access : Known->Accesses) {
      Builder At(Access);
      Value *Within = Offsets.at(getLoadStorePointerOperand(Access));
      Value *Part = At.CreateAnd(Within, Unit - 1);
      Value *Row = At.CreateMul(At.CreateSub(Within, Part), Invocations);
      const Align Aligned = std::min(getLoadStoreAlignment(Access), Align(Unit));
      Access->setOperand(Access->getNumOperands() - 1,
                         address(At, At.CreateAdd(Start, At.CreateAdd(Row, Part)), Aligned));
      setLoadStoreAlignment(Access, Aligned);
    }
  }

  /// Every offset and size is a multiple of it.
  static constexpr uint64_t Grain = 16;

private:
  Value *address(IRBuilderBase &At, Value *Offset, Align Aligned) const {
    return At.CreateInBoundsGEP(
        ArrayType::get(At.getInt8Ty(), Aligned.value()), All,
        At.CreateZExt(At.CreateLShr(Offset, Log2(Aligned)), At.getInt64Ty()));
  }

  IRBuilder<> B;
  Value *Invocations;
  Value *All = nullptr;
  Value *Own = nullptr;
  Value *First = nullptr;
};

void moveLocals(Program &P, Function &Kernel) {
  std::multimap<uint64_t, AllocaInst *, std::greater<>> BySize;
  uint64_t Left = 0;
  for (AllocaInst *Local : collect<AllocaInst>(Kernel)) {
    const uint64_t Size = *Local->getAllocationSize(P.M.getDataLayout());
    BySize.emplace(Size, Local);
    Left = SaturatingAdd(Left, Size);
  }
  // Too much is refused later.
  if (Left <= MostLocalBytes || Left > MaxPrivateBytes)
    return;

  SmallVector<std::pair<uint64_t, AllocaInst *>> Moved;
  Align Aligned(GroupSpace::Grain);
  for (auto Next = BySize.begin(); Left > MostLocalBytes; Left -= Next++->first)
    Aligned = std::max(Aligned, Moved.emplace_back(*Next).second->getAlign());
  uint64_t Total = 0;
  for (uint64_t &Size : make_first_range(Moved))
    Total += Size = alignTo(Size, Aligned);
  P.info(Kernel).scratch_size = Total;

  GroupSpace Space(P, Kernel);
  uint64_t Offset = 0;
  for (const auto &[Size, Local] : Moved)
    Space.take(*Local, std::exchange(Offset, Offset + Size), Size);
  removeDeadCode(Kernel);
}

} // namespace

void moveLargeLocals(Program &P) {
  // A check of bounds must still know each variable.
  if (!P.Opts.CheckBounds)
    for (Function *Kernel : P.kernels())
      moveLocals(P, *Kernel);
}

} // namespace vkcc
