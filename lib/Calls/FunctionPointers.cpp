#include "Calls/FunctionPointers.h"

#include "Calls/DeadEnds.h"
#include "IR/Rewrite.h"

#include "llvm/Analysis/ConstantFolding.h"

namespace vkcc {
namespace {

/// Pointers to members use the lowest bit of a function's address.
constexpr uint64_t FunctionSpacing = 16;
constexpr int64_t EntrySize = 8;

Constant *numberAsPointer(LLVMContext &Context, uint64_t Number) {
  return ConstantExpr::getIntToPtr(ConstantInt::get(Type::getInt64Ty(Context), Number),
                                   PointerType::getUnqual(Context));
}

/// clang gives these loads, and no others, this name.
bool loadsVirtualTable(const Value *V) {
  return isa<LoadInst>(V) && V->getType()->isPointerTy() && V->getName().starts_with("vtable");
}

/// The offset in a virtual table that `V` is loaded from.
std::optional<int64_t> virtualSlot(const Value *V) {
  const auto *Load = dyn_cast<LoadInst>(V);
  if (!Load)
    return std::nullopt;
  APInt Offset(64, 0);
  const Value *Base = Load->getPointerOperand()->stripAndAccumulateConstantOffsets(
      Load->getDataLayout(), Offset, /*AllowNonInbounds=*/true);
  return loadsVirtualTable(Base) ? std::optional(Offset.getSExtValue()) : std::nullopt;
}

class Lowering {
public:
  explicit Lowering(Program &P) : P(P), Context(P.M.getContext()) {
    for (Function &F : P.M) {
      F.removeDeadConstantUsers();
      if (F.hasAddressTaken())
        Numbers.insert({&F, numberAsPointer(Context, (Numbers.size() + 1) * FunctionSpacing)});
    }
    for (GlobalVariable &Variable : P.M.globals())
      if (Variable.hasInitializer() &&
          (Variable.getName().starts_with("_ZTV") || Variable.getName().starts_with("_ZTC")))
        addTable(Variable);
  }

  void run() {
    SmallVector<LoadInst *> TableLoads;
    bool ReadsTypeInfo = false;
    for (Function *F : P.definitions())
      for (Instruction *I : collect(*F)) {
        if (loadsVirtualTable(I))
          TableLoads.push_back(cast<LoadInst>(I));
        ReadsTypeInfo |= virtualSlot(I) == -EntrySize;
        if (auto *Call = dyn_cast<CallInst>(I); Call && !Call->getCalledFunction())
          expandCall(*Call);
      }

    // Type information holds pointers, which would slow down every pointer that is loaded.
    for (Constant *&Entry : Entries)
      if (!ReadsTypeInfo && isa<GlobalVariable>(Entry))
        Entry = numberAsPointer(Context, 0);
    auto *Ty = ArrayType::get(Entries.front()->getType(), Entries.size());
    auto *Merged = new GlobalVariable(P.M, Ty, /*isConstant=*/true, GlobalValue::InternalLinkage,
                                      ConstantArray::get(Ty, Entries), "virtual.tables");
    Merged->setAlignment(Align(EntrySize));
    for (LoadInst *Load : TableLoads)
      redirect(*Load, *Merged);
    for (const auto &[Table, Start] : Tables)
      Table->replaceAllUsesWith(numberAsPointer(Context, Start));
    for (const auto &[F, Number] : Numbers)
      F->replaceUsesWithIf(Number, [](const Use &U) {
        const auto *Call = dyn_cast<CallInst>(U.getUser());
        return !Call || !Call->isCallee(&U);
      });
  }

private:
  void addTable(GlobalVariable &Table) {
    const uint64_t Start = Entries.size() * EntrySize;
    Tables.emplace_back(&Table, Start);
    for (uint64_t Offset = 0; Offset < sizeOf(P.M, Table.getValueType()); Offset += EntrySize)
      Entries.push_back(ConstantFoldLoadFromConst(Table.getInitializer(), Table.getType(),
                                                  APInt(64, Offset), P.M.getDataLayout()));
    for (const User *U : Table.users())
      if (APInt Offset(64, 0);
          isa<GEPOperator>(U) &&
          cast<GEPOperator>(U)->accumulateConstantOffset(P.M.getDataLayout(), Offset))
        AddressPoints.insert(Start + Offset.getZExtValue());
  }

  bool isInSlot(const Function *F, int64_t Slot) const {
    return any_of(AddressPoints, [&](uint64_t Point) {
      const uint64_t Index = (Point + Slot) / EntrySize;
      return Index < Entries.size() && Entries[Index] == F;
    });
  }

  void expandCall(CallInst &Call) {
    const std::optional<int64_t> Slot = virtualSlot(Call.getCalledOperand());
    BasicBlock *Test = Call.getParent();
    BasicBlock *After = Test->splitBasicBlock(&Call);
    Test->getTerminator()->eraseFromParent();
    IRBuilder<> B(&Call);
    PHINode *Result = Call.getType()->isVoidTy() ? nullptr : B.CreatePHI(Call.getType(), 0);
    const auto NewBlock = [&] {
      return BasicBlock::Create(Context, "", After->getParent(), After);
    };

    for (const auto &[F, Number] : Numbers) {
      if (F->getFunctionType() != Call.getFunctionType() || (Slot && !isInSlot(F, *Slot)))
        continue;
      BasicBlock *Match = NewBlock();
      B.SetInsertPoint(std::exchange(Test, NewBlock()));
      B.CreateCondBr(B.CreateICmpEQ(Call.getCalledOperand(), Number), Match, Test);
      B.SetInsertPoint(Match);
      auto *Direct = cast<CallInst>(B.Insert(Call.clone()));
      Direct->setCalledFunction(F);
      B.CreateBr(After);
      if (Result)
        Result->addIncoming(Direct, Match);
    }
    B.SetInsertPoint(Test);
    createDeadEnd(B, abi::SiteKind::trap,
                  Slot ? "a virtual call found no function; construct the object in a kernel of "
                         "this module"
                       : "a function pointer leads to no function of its type in this module");
    replaceAndErase(Call, Result);
    if (Result && Result->getNumIncomingValues() == 0)
      replaceAndErase(*Result, PoisonValue::get(Result->getType()));
  }

  /// Makes the reads through a loaded table pointer read `Merged`.
  void redirect(LoadInst &Load, GlobalVariable &Merged) {
    IRBuilder<> B(Load.getNextNode());
    Value *Offset = B.CreatePtrToInt(&Load, B.getInt32Ty());
    // An object that the host constructed holds a host address, which must find no function.
    Value *Known = B.CreateICmpULE(Offset, B.getInt32(Entries.size() * EntrySize));
    Value *Index = B.CreateLShr(B.CreateSelect(Known, Offset, B.getInt32(0)), Log2_64(EntrySize));
    Load.replaceUsesWithIf(B.CreateGEP(B.getPtrTy(), &Merged, Index), [](const Use &U) {
      return isa<GetElementPtrInst, LoadInst>(U.getUser());
    });
  }

  Program &P;
  LLVMContext &Context;
  MapVector<Function *, Constant *> Numbers;
  SmallVector<std::pair<GlobalVariable *, uint64_t>> Tables;
  SmallVector<Constant *> Entries{numberAsPointer(Context, 0)};
  std::set<uint64_t> AddressPoints;
};

/// A device variable has an initializer only if it starts with functions.
void reflectInitialValues(Program &P) {
  for (GlobalVariable &Variable : P.M.globals()) {
    size_t Index = 0;
    if (!Variable.hasInitializer() ||
        !to_integer(Variable.getAttribute(VariableAttribute).getValueAsString(), Index))
      continue;
    abi::Bytes &Bytes = P.Reflection.variables[Index].initial;
    Bytes.clear();
    while (Bytes.size() != sizeOf(P.M, Variable.getValueType())) {
      const auto *Next = dyn_cast_or_null<ConstantInt>(
          ConstantFoldLoadFromConst(Variable.getInitializer(), Type::getInt8Ty(P.M.getContext()),
                                    APInt(64, Bytes.size()), P.M.getDataLayout()));
      Bytes.push_back(std::byte(Next ? Next->getZExtValue() : 0));
    }
    Variable.setInitializer(nullptr);
    Variable.setLinkage(GlobalValue::ExternalLinkage);
  }
}

} // namespace

void lowerFunctionPointers(Program &P) {
  Lowering(P).run();
  reflectInitialValues(P);
  for (Function *F : P.definitions())
    EliminateUnreachableBlocks(*F);
  removeUnreached(P.M);
}

} // namespace vkcc
