#include "Memory/Arguments.h"

#include "IR/ArgumentWords.h"
#include "IR/Rewrite.h"
#include "IR/Versions.h"

#include <vkcc/abi.h>

namespace vkcc {
namespace {

constexpr uint64_t MaxArgumentBytes = 65536;

/// A record may keep its size, though a member shrinks.
bool isNarrowed(const abi::Reflection &Reflection, const abi::Type &Ty) {
  return Ty.stored_size != Ty.size ||
         (Ty.kind == abi::TypeKind::array &&
          isNarrowed(Reflection, Reflection.types[Ty.element])) ||
         any_of(Ty.fields, [&](const abi::Field &Field) {
           return isNarrowed(Reflection, Reflection.types[Field.type]);
         });
}

/// Adds to `Narrowed` the slots through which a kernel may write narrowed numbers.
void listPointers(const abi::Reflection &Reflection, uint32_t TypeIndex, uint32_t Offset,
                  std::vector<abi::PointerSlot> &Slots, SmallVectorImpl<size_t> &Narrowed) {
  const abi::Type &Ty = Reflection.types[TypeIndex];
  if (Ty.kind == abi::TypeKind::pointer) {
    if (!Ty.const_element && isNarrowed(Reflection, Reflection.types[Ty.element]))
      Narrowed.push_back(Slots.size());
    Slots.emplace_back().offset = Offset;
  }
  for (const abi::Field &Field : Ty.fields)
    listPointers(Reflection, Field.type, Offset + Field.stored_offset, Slots, Narrowed);
  if (Ty.kind == abi::TypeKind::array)
    for (uint32_t Index = 0; Index != Ty.count; ++Index)
      listPointers(Reflection, Ty.element,
                   Offset + Index * Reflection.types[Ty.element].stored_size, Slots, Narrowed);
}

class ArgumentReader {
public:
  ArgumentReader(Program &P, Function &Kernel) : P(P), Kernel(Kernel), Info(P.info(Kernel)) {}

  void lower(GlobalVariable &Parameter) {
    const abi::Parameter &Described = Info.parameters[slotOf(Parameter)];
    const uint32_t Size = P.Reflection.types[Described.type].stored_size;
    lowerLoads(Parameter, Described.offset, Described.offset + Size);
    Parameter.removeDeadConstantUsers();
    if (Parameter.use_empty())
      return;

    Builder B(&*Kernel.getEntryBlock().getFirstNonPHIOrDbgOrAlloca());
    const bool HasPointers = any_of(Info.pointers, [&](const abi::PointerSlot &Slot) {
      return Slot.offset - Described.offset < Size;
    });
    if (Info.spilled && (!HasPointers || P.Opts.Mode.pointers == abi::Pointers::address)) {
      auto *Block = cast<CallInst>(pointer(B, SpillSlot));
      Block->addRetAttr(Attribute::getWithAlignment(B.getContext(), Align(16)));
      return Parameter.replaceAllUsesWith(B.CreatePtrAdd(Block, B.getInt64(Described.offset)));
    }

    AllocaInst *Copy =
        createLocal(Kernel, ArrayType::get(B.getInt32Ty(), divideCeil(Size, 4)), Described.name);
    Copy->setAlignment(std::max(Align(4), Parameter.getAlign().valueOrOne()));
    for (uint32_t Done = 0; Done < Size; Done += 4)
      B.CreateStore(read(B, Described.offset + Done, B.getIntNTy(8 * std::min(Size - Done, 4U))),
                    B.CreatePtrAdd(Copy, B.getInt64(Done)));
    Parameter.replaceAllUsesWith(Copy);
  }

  void exposePointer(LoadInst &Load) {
    APInt Offset(64, 0);
    const auto *Parameter =
        dyn_cast<GlobalVariable>(Load.getPointerOperand()->stripAndAccumulateConstantOffsets(
            P.M.getDataLayout(), Offset, true));
    if (!Parameter || spaceOf(*Parameter) != Space::Parameter)
      return;
    const uint32_t At = Info.parameters[slotOf(*Parameter)].offset + Offset.getSExtValue();
    const std::optional<int> Slot = slotAt(At);
    if (!Slot || Info.pointers[*Slot].offset != At)
      return;
    IRBuilder<> B(&Load);
    auto *Call = cast<CallInst>(pointer(B, *Slot));
    if (Load.hasMetadata(LLVMContext::MD_align) || hasTrait(Kernel, Trait::Apart))
      Call->addRetAttr(Attribute::getWithAlignment(B.getContext(), Align(16)));
    bool CanBeNull = false;
    bool CanBeFreed = false;
    if (const uint64_t Size =
            Load.getPointerDereferenceableBytes(P.M.getDataLayout(), CanBeNull, CanBeFreed))
      Call->addDereferenceableRetAttr(Size);
    replaceAndErase(Load, Call);
  }

private:
  /// Replaces the loads at constant offsets from `Pointer`.
  void lowerLoads(Value &Pointer, int64_t Offset, int64_t End) {
    for (User *U : SmallVector<User *>(Pointer.users())) {
      APInt Step(64, 0);
      if (auto *Load = dyn_cast<LoadInst>(U)) {
        Builder B(Load);
        if (Offset >= 0 &&
            Offset + int64_t(P.M.getDataLayout().getTypeStoreSize(Load->getType())) <= End)
          replaceAndErase(*Load, read(B, Offset, Load->getType()));
      } else if (auto *GEP = dyn_cast<GetElementPtrInst>(U);
                 GEP && GEP->accumulateConstantOffset(P.M.getDataLayout(), Step)) {
        lowerLoads(*GEP, Offset + Step.getSExtValue(), End);
        if (GEP->use_empty())
          GEP->eraseFromParent();
      }
    }
  }

  static Value *pointer(IRBuilderBase &B, int Slot) {
    return callBuiltin(B, Builtin::ArgumentPointer, B.getPtrTy(), {B.getInt32(Slot)});
  }

  /// The slot that holds the byte at `Offset`.
  std::optional<int> slotAt(uint32_t Offset) const {
    for (const auto &[Index, Slot] : enumerate(Info.pointers))
      if (Offset - Slot.offset < 8)
        return Index;
    return std::nullopt;
  }

  Value *read(IRBuilderBase &B, uint32_t Offset, Type *Ty) {
    if (const auto Slot = slotAt(Offset);
        Slot && Ty->isPointerTy() && Info.pointers[*Slot].offset == Offset)
      return pointer(B, *Slot);

    const uint32_t Size = P.M.getDataLayout().getTypeStoreSize(Ty);
    Type *Bits = B.getIntNTy(8 * Size);
    Value *Result = ConstantInt::get(Bits, 0);
    for (uint32_t At = Offset; At < Offset + Size;) {
      // Reading a pointer's bytes as such tells later passes that the pointer escapes.
      const auto Slot = slotAt(At);
      const uint32_t Start = Slot ? Info.pointers[*Slot].offset : alignDown(At, 4);
      Value *Part =
          Slot ? B.CreatePtrToInt(pointer(B, *Slot), B.getInt64Ty()) : argumentWord(P, B, Start);
      Part = B.CreateZExtOrTrunc(B.CreateLShr(Part, uint64_t(8) * (At - Start)), Bits);
      Result = B.CreateOr(Result, B.CreateShl(Part, uint64_t(8) * (At - Offset)));
      At = Start + (Slot ? 8 : 4);
    }
    return fromBits(B, Result, Ty);
  }

  Program &P;
  Function &Kernel;
  abi::Kernel &Info;
};

} // namespace

void layOutArguments(Program &P) {
  for (Function *Kernel : P.kernels()) {
    abi::Kernel &Info = P.info(*Kernel);
    uint64_t End = 0;
    SmallVector<size_t> Narrowed;
    for (abi::Parameter &Parameter : Info.parameters) {
      // A size is a multiple of its type's alignment, but clang aligns larger variables further.
      const uint32_t Size = P.Reflection.types[Parameter.type].stored_size;
      const bool IsVariable = Parameter.variable != abi::no_variable;
      Parameter.offset = alignTo(End, IsVariable && Size > 8 ? 16 : MinAlign(Size, 16));
      End = uint64_t(Parameter.offset) + Size;
      if (End > MaxArgumentBytes)
        return P.Diags.error(*Kernel, "the parameters of kernel '" + Info.name +
                                          "' pass the limit of 65536 bytes; pass '" +
                                          Parameter.name + "' in a buffer");
      listPointers(P.Reflection, Parameter.type, Parameter.offset, Info.pointers, Narrowed);
    }
    End = alignTo(End, 4);
    if (P.Opts.CheckBounds)
      for (abi::PointerSlot &Slot : Info.pointers)
        Slot.bounds = std::exchange(End, End + 8);
    if (P.Opts.NarrowChecks)
      for (const size_t Slot : Narrowed)
        Info.pointers[Slot].marks = std::exchange(End, End + 8);
    Info.arguments_size = End;
    Info.spilled = VKCC_PUSH_ARGUMENTS + End > VKCC_PUSH_LIMIT;
  }
}

void exposePointerArguments(Program &P) {
  for (Function *Kernel : P.kernels())
    for (LoadInst *Load : collect<LoadInst>(*Kernel))
      if (Load->getType()->isPointerTy())
        ArgumentReader(P, *Kernel).exposePointer(*Load);
}

void lowerArguments(Program &P) {
  for (Function *Kernel : P.kernels()) {
    expandConstantExpressions(*Kernel);
    SetVector<GlobalVariable *> Parameters;
    for (Instruction &I : instructions(*Kernel))
      for (Value *Operand : I.operands())
        if (auto *Variable = dyn_cast<GlobalVariable>(Operand);
            Variable && spaceOf(*Variable) == Space::Parameter)
          Parameters.insert(Variable);
    for (GlobalVariable *Parameter : Parameters)
      ArgumentReader(P, *Kernel).lower(*Parameter);
  }
}

} // namespace vkcc
