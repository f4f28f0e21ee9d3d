#include "Memory/Variables.h"

#include "IR/Builtins.h"
#include "IR/Marks.h"
#include "IR/Rewrite.h"

namespace vkcc {
namespace {

std::optional<uint64_t> numberIn(const GlobalVariable &Variable, StringRef Attribute) {
  uint64_t Number = 0;
  if (!to_integer(Variable.getAttribute(Attribute).getValueAsString(), Number))
    return std::nullopt;
  return Number;
}

/// The uses of the pointers that can only lead to the object that `Start` points to.
SmallVector<Use *> usesOfObject(Value &Start) {
  SmallVector<Use *> Uses(make_pointer_range(Start.uses()));
  for (size_t Next = 0; Next != Uses.size(); ++Next)
    if (User *By = Uses[Next]->getUser();
        isa<GEPOperator>(By) ||
        is_contained({Builtin::MarkObject, Builtin::MarkCast, Builtin::MarkPun}, builtinOf(By)))
      append_range(Uses, make_pointer_range(By->uses()));
  return Uses;
}

bool writes(const Use &Pointer) {
  const User *By = Pointer.getUser();
  if (isa<StoreInst>(By))
    return Pointer.getOperandNo() == 1;
  if (isa<MemIntrinsic, AtomicRMWInst, AtomicCmpXchgInst>(By))
    return Pointer.getOperandNo() == 0;
  return builtinOf(By) == Builtin::Atomic || builtinOf(By) == Builtin::AtomicCas;
}

Value *position(IRBuilderBase &B, Builtin Which, unsigned Axis) {
  return callBuiltin(B, Which, B.getInt32Ty(), {B.getInt32(Axis)});
}

/// Turns plain reads such as `threadIdx.x` into builtins, which the checks of barriers understand.
void readPositions(Function &Kernel) {
  for (LoadInst *Load : collect<LoadInst>(Kernel)) {
    APInt Offset(64, 0);
    const auto *From =
        dyn_cast<GlobalVariable>(Load->getPointerOperand()->stripAndAccumulateConstantOffsets(
            Kernel.getDataLayout(), Offset, /*AllowNonInbounds=*/true));
    if (IRBuilder<> B(Load); From && gridBuiltinOf(*From) != Builtin::None &&
                             Load->getType()->isIntegerTy(32) && Offset.ult(12) &&
                             Offset.urem(4) == 0)
      replaceAndErase(*Load, position(B, gridBuiltinOf(*From), Offset.getZExtValue() / 4));
  }
  removeDeadCode(Kernel);
}

/// Any other use of `threadIdx` or its kin gets a local variable with the same value.
Value *copyPosition(IRBuilderBase &B, Builtin Which) {
  Type *Triple = ArrayType::get(B.getInt32Ty(), 3);
  AllocaInst *Copy = createLocal(*B.GetInsertBlock()->getParent(), Triple, "position");
  for (const unsigned Axis : {0, 1, 2}) {
    Value *Along = position(B, Which, Axis);
    B.CreateStore(Along, B.CreateConstInBoundsGEP2_32(Triple, Copy, 0, Axis));
  }
  return Copy;
}

class Binder {
public:
  explicit Binder(Program &P) : P(P) {
    for (GlobalVariable &Variable : P.M.globals())
      if (Variable.hasAttribute(VariableAttribute) || Variable.hasAttribute(SpecAttribute) ||
          gridBuiltinOf(Variable) != Builtin::None)
        Unplaced.insert(&Variable);
    for (size_t Next = 0; Next != Unplaced.size(); ++Next)
      for (User *By : Unplaced[Next]->users())
        if (isa<Constant>(By))
          Unplaced.insert(cast<Constant>(By));
  }

  void bind(Function &Kernel) {
    if (Unplaced.empty())
      return;
    expandConstantExpressions(Kernel);
    readPositions(Kernel);
    // Each table's copy names further variables.
    DenseMap<GlobalVariable *, AllocaInst *> Copies;
    for (size_t Known = -1; std::exchange(Known, Copies.size()) != Copies.size();)
      for (GlobalVariable *Table : usedBy(Kernel))
        if (Table->hasInitializer() && !Copies.contains(Table))
          Copies[Table] = copyTable(Kernel, *Table);

    for (GlobalVariable *Variable : usedBy(Kernel)) {
      Builder B(&*Kernel.getEntryBlock().getFirstNonPHIOrDbgOrAlloca());
      Value *Address = Copies.lookup(Variable);
      if (const auto Index = numberIn(*Variable, VariableAttribute))
        Address = addParameter(B, *Variable, *Index);
      else if (const auto Constant = numberIn(*Variable, SpecAttribute))
        Address = specialize(B, *Variable, P.Reflection.constants[*Constant]);
      else if (const Builtin Which = gridBuiltinOf(*Variable); Which != Builtin::None)
        Address = copyPosition(B, Which);
      Variable->replaceUsesWithIf(Address, [&](const Use &Each) {
        const auto *I = dyn_cast<Instruction>(Each.getUser());
        return I && I->getFunction() == &Kernel;
      });
    }
    promoteLocals(Kernel);
  }

private:
  SetVector<GlobalVariable *> usedBy(Function &Kernel) const {
    SetVector<GlobalVariable *> Used;
    for (Instruction &I : instructions(Kernel))
      for (Value *Operand : I.operands())
        if (auto *Variable = dyn_cast<GlobalVariable>(Operand); Unplaced.contains(Variable))
          Used.insert(Variable);
    return Used;
  }

  void storeParts(IRBuilderBase &B, Constant &Whole, Value *Address) const {
    if (!Whole.getType()->isAggregateType()) {
      B.CreateStore(&Whole, Address);
      return;
    }
    for (unsigned Index = 0; Constant *Part = Whole.getAggregateElement(Index); ++Index)
      storeParts(B, *Part, B.CreateConstInBoundsGEP2_32(Whole.getType(), Address, 0, Index));
  }

  AllocaInst *copyTable(Function &Kernel, GlobalVariable &Table) {
    if (P.Marked && P.Marked->of(Table.getValueType(), P.M.getDataLayout()).Holds)
      P.Diags.error(Kernel,
                    "a table that holds both 64-bit numbers and addresses of device variables "
                    "cannot be narrowed; use emulate for narrow",
                    Cause::Float64Width);
    AllocaInst *Copy = createLocal(Kernel, Table.getValueType(), Table.getName());
    Copy->setAlignment(std::max(Copy->getAlign(), Table.getAlign().valueOrOne()));
    IRBuilder<> B(&*Kernel.getEntryBlock().getFirstNonPHIOrDbgOrAlloca());
    storeParts(B, *Table.getInitializer(), Copy);
    expandConstantExpressions(Kernel);
    if (P.Marked)
      markVariables(Kernel, *P.Marked);
    return Copy;
  }

  Value *addParameter(IRBuilderBase &B, GlobalVariable &Variable, int32_t Index) {
    const Function &Kernel = *B.GetInsertBlock()->getParent();
    const abi::Variable &Info = P.Reflection.variables[Index];
    if (Info.constant)
      for (const Use *Each : usesOfObject(Variable))
        if (const auto *I = dyn_cast<Instruction>(Each->getUser()); I && writes(*Each))
          P.Diags.error(*I, "a kernel cannot write '" + Info.name +
                                "', which is a constant; declare it as a device variable");

    const std::vector<abi::Type> &Types = P.Reflection.types;
    const auto Pointer = find_if(Types, [&](const abi::Type &Ty) {
      return Ty.kind == abi::TypeKind::pointer && Ty.element == Info.type;
    });
    std::vector<abi::Parameter> &Parameters = P.info(Kernel).parameters;
    GlobalVariable *Parameter =
        createVariable(P.M, Info.by_value ? Variable.getValueType() : B.getPtrTy(),
                       Space::Parameter, Kernel.getName() + "." + Info.name, Parameters.size());
    Parameters.push_back(
        {Info.name, Info.by_value ? Info.type : uint32_t(Pointer - Types.begin()), 0, Index});
    Parameter->setAlignment(Info.by_value ? Variable.getAlign() : Align(8));
    if (!Info.by_value)
      return B.CreateLoad(B.getPtrTy(), Parameter);
    if (const auto Is = numberIn(Variable, ShapeAttribute))
      Parameter->addAttribute(ShapeAttribute, utostr(*Is));
    return Parameter;
  }

  /// The runtime gives a narrowed constant its 32 bits.
  Value *readNarrowed(IRBuilderBase &B, const abi::SpecConstant &Info, uint64_t Default) {
    const abi::TypeKind Kind = P.Reflection.types[Info.type].kind;
    const bool Real = Kind == abi::TypeKind::floating;
    const bool Unsigned = Kind == abi::TypeKind::unsigned_integer;
    std::optional<int64_t> Bits;
    if (!Real && (Unsigned ? isUInt<32>(Default) : isInt<32>(Default)))
      Bits = Default;
    else if (const auto Narrow = narrowConstant(APFloat(bit_cast<double>(Default))); Real && Narrow)
      Bits = Narrow->bitcastToAPInt().getZExtValue();
    if (!Bits)
      P.Diags.error(*B.GetInsertBlock()->getParent(),
                    "the default of '" + Info.name +
                        "' does not fit 32 bits; use emulate for narrow",
                    Real ? Cause::Float64Width : Cause::Int64Width);
    Value *Word = specConstant(B, Info.id, Bits.value_or(0));
    return Real ? B.CreateFPExt(B.CreateBitCast(Word, B.getFloatTy()), B.getDoubleTy())
                : B.CreateIntCast(Word, B.getInt64Ty(), !Unsigned);
  }

  Value *specialize(IRBuilderBase &B, const GlobalVariable &Variable,
                    const abi::SpecConstant &Info) {
    Type *Ty = Variable.getValueType();
    const uint64_t Default = numberIn(Variable, DefaultAttribute).value_or(0);
    Value *Number = nullptr;
    if (sizeOf(P.M, Ty) <= 4) {
      Number = fromBits(B, specConstant(B, Info.id, Default), Ty);
    } else if ((Ty->isDoubleTy() ? P.Opts.Mode.float64 : P.Opts.Mode.int64) ==
               abi::Policy::narrow) {
      Number = readNarrowed(B, Info, Default);
    } else {
      Value *Words = PoisonValue::get(FixedVectorType::get(B.getInt32Ty(), 2));
      for (const unsigned Index : {0U, 1U})
        Words = B.CreateInsertElement(
            Words, specConstant(B, Info.id + Index, Default >> 32 * Index), B.getInt32(Index));
      Number = B.CreateBitCast(Words, Ty);
    }
    AllocaInst *Local = createLocal(*B.GetInsertBlock()->getParent(), Ty, Info.name);
    const bool Unsigned = P.Reflection.types[Info.type].kind == abi::TypeKind::unsigned_integer;
    StoreInst *Store = B.CreateStore(Number, Local);
    if (Ty->isIntegerTy(64))
      tag(*Store, Unsigned ? UnsignedMetadata : SignedMetadata);
    return Local;
  }

  Program &P;
  /// The variables, and the constants that hold their addresses.
  SetVector<Constant *> Unplaced;
};

void describe(Program &P, LoadInst &Pointer, const abi::Variable &Info) {
  LLVMContext &Context = Pointer.getContext();
  const auto Number = [&](uint64_t Value) {
    return MDNode::get(Context,
                       ConstantAsMetadata::get(ConstantInt::get(Type::getInt64Ty(Context), Value)));
  };
  Pointer.setMetadata(LLVMContext::MD_dereferenceable,
                      Number(P.Reflection.types[Info.type].stored_size));
  Pointer.setMetadata(LLVMContext::MD_align, Number(16));
  if (Info.constant)
    for (const Use *Each : usesOfObject(Pointer))
      if (auto *Load = dyn_cast<LoadInst>(Each->getUser()); Load && Load->isSimple())
        Load->setMetadata(LLVMContext::MD_invariant_load, MDNode::get(Context, {}));
}

} // namespace

void bindVariables(Program &P) {
  Binder Variables(P);
  for (Function *Kernel : P.kernels())
    Variables.bind(*Kernel);
  removeUnreached(P.M);
}

void describeVariables(Program &P) {
  for (Function *Kernel : P.kernels()) {
    const std::vector<abi::Parameter> &Parameters = P.info(*Kernel).parameters;
    for (Instruction &I : Kernel->getEntryBlock()) {
      const auto *From = isa<LoadInst>(I) ? dyn_cast<GlobalVariable>(I.getOperand(0)) : nullptr;
      if (!From || spaceOf(*From) != Space::Parameter)
        continue;
      if (const int32_t Index = Parameters[slotOf(*From)].variable;
          Index != abi::no_variable && !P.Reflection.variables[Index].by_value)
        describe(P, cast<LoadInst>(I), P.Reflection.variables[Index]);
    }
  }
}

} // namespace vkcc
