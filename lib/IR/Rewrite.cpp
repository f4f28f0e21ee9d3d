#include "IR/Rewrite.h"

#include "IR/Builtins.h"

#include "llvm/IR/ReplaceConstant.h"
#include "llvm/Transforms/Utils/PromoteMemToReg.h"

namespace vkcc {
namespace {

/// Ends the block at `B`, and returns the block that holds the rest.
BasicBlock *splitAt(IRBuilderBase &B) {
  return B.GetInsertBlock()->splitBasicBlock(B.GetInsertPoint());
}

void moveTo(IRBuilderBase &B, Instruction *Before) {
  B.SetInsertPoint(Before->getParent(), Before->getIterator());
}

} // namespace

void replaceAndErase(Instruction &Old, Value *New) {
  if (New && !Old.getType()->isVoidTy())
    Old.replaceAllUsesWith(New);
  Old.eraseFromParent();
}

void expandAll(Function &F, function_ref<Value *(Instruction &)> Expand) {
  for (bool Changed = true; Changed;) {
    Changed = false;
    // Backwards, so that splitting a block moves few instructions.
    const auto Pending = to_vector_of<WeakVH>(collect(F));
    for (const WeakVH &Handle : reverse(Pending)) {
      auto *I = cast_or_null<Instruction>(Handle);
      if (Value *New = I ? Expand(*I) : nullptr) {
        replaceAndErase(*I, New == I ? PoisonValue::get(I->getType()) : New);
        Changed = true;
      }
    }
  }
}

AllocaInst *createLocal(Function &F, Type *Ty, const Twine &Name) {
  return new AllocaInst(Ty, 0, Name, F.getEntryBlock().begin());
}

void promoteLocals(Function &F) {
  DominatorTree Dominators(F);
  for (;;) {
    SmallVector<AllocaInst *> Promotable;
    for (Instruction &I : F.getEntryBlock())
      if (auto *Local = dyn_cast<AllocaInst>(&I); Local && isAllocaPromotable(Local))
        Promotable.push_back(Local);
    if (Promotable.empty())
      return;
    PromoteMemToReg(Promotable, Dominators);
  }
}

void removeDeadCode(Function &F) {
  SetVector<Instruction *> Live;
  for (Instruction &I : instructions(F))
    if (!wouldInstructionBeTriviallyDead(&I))
      Live.insert(&I);
  for (size_t Next = 0; Next != Live.size(); ++Next)
    for (Value *Operand : Live[Next]->operands())
      if (auto *I = dyn_cast<Instruction>(Operand))
        Live.insert(I);
  SmallVector<Instruction *> Dead = collect(F);
  erase_if(Dead, [&](Instruction *I) { return Live.contains(I); });
  for (Instruction *I : Dead)
    I->dropAllReferences();
  for (Instruction *I : Dead)
    I->eraseFromParent();
}

Value *toBits(IRBuilderBase &B, Value *V) {
  const DataLayout &Layout = B.GetInsertBlock()->getDataLayout();
  return B.CreateZExt(
      B.CreateBitOrPointerCast(V, B.getIntNTy(Layout.getTypeSizeInBits(V->getType()))),
      B.getIntNTy(Layout.getTypeStoreSizeInBits(V->getType())));
}

Value *fromBits(IRBuilderBase &B, Value *Bits, Type *Ty) {
  const unsigned Width = B.GetInsertBlock()->getDataLayout().getTypeSizeInBits(Ty);
  return B.CreateBitOrPointerCast(B.CreateZExtOrTrunc(Bits, B.getIntNTy(Width)), Ty);
}

Value *specConstant(IRBuilderBase &B, unsigned Id, unsigned Default) {
  return callBuiltin(B, Builtin::SpecConstant, B.getInt32Ty(),
                     {B.getInt32(Id), B.getInt32(Default)});
}

void buildIf(IRBuilderBase &B, Value *Condition, function_ref<void()> Then) {
  Instruction *Rest = &*B.GetInsertPoint();
  moveTo(B, SplitBlockAndInsertIfThen(Condition, Rest->getIterator(), /*Unreachable=*/false));
  Then();
  moveTo(B, Rest);
}

void buildIfElse(IRBuilderBase &B, Value *Condition, function_ref<void()> Then,
                 function_ref<void()> Else) {
  Instruction *Rest = &*B.GetInsertPoint();
  Instruction *ThenEnd = nullptr;
  Instruction *ElseEnd = nullptr;
  SplitBlockAndInsertIfThenElse(Condition, Rest->getIterator(), &ThenEnd, &ElseEnd);
  moveTo(B, ThenEnd);
  Then();
  moveTo(B, ElseEnd);
  Else();
  moveTo(B, Rest);
}

void buildLoop(IRBuilderBase &B, Value *Count, function_ref<void(Value *)> Body) {
  Constant *Zero = ConstantInt::get(Count->getType(), 0);
  buildIf(B, B.CreateICmpNE(Count, Zero), [&] {
    buildDoWhile(B, Zero, [&](Value *Index) {
      Body(Index);
      Value *Next = B.CreateNUWAdd(Index, ConstantInt::get(Count->getType(), 1));
      return std::pair(Next, B.CreateICmpULT(Next, Count));
    });
  });
}

Value *buildDoWhile(IRBuilderBase &B, Value *Initial,
                    function_ref<std::pair<Value *, Value *>(Value *)> Step) {
  BasicBlock *Before = B.GetInsertBlock();
  BasicBlock *After = splitAt(B);
  BasicBlock *Header = Before->splitBasicBlock(Before->getTerminator());
  moveTo(B, Header->getTerminator());
  // The phi joins the block last: while it lacks operands, simplification must not look through it.
  auto *Placeholder = new FreezeInst(PoisonValue::get(Initial->getType()), "", Header->begin());
  const auto [Next, Again] = Step(Placeholder);
  BasicBlock *Latch = B.GetInsertBlock();
  ReplaceInstWithInst(Latch->getTerminator(), BranchInst::Create(Header, After, Again));
  PHINode *State = PHINode::Create(Initial->getType(), 2, "", Header->begin());
  State->addIncoming(Initial, Before);
  State->addIncoming(Next, Latch);
  Value *Last = Next == Placeholder ? State : Next;
  replaceAndErase(*Placeholder, State);
  moveTo(B, &After->front());
  return Last;
}

void failIf(Program &P, Instruction &At, Value *Condition, abi::SiteKind Kind, const Twine &Message,
            ArrayRef<Value *> Details) {
  if (PatternMatch::match(Condition, PatternMatch::m_Zero()))
    return;
  abi::Site Site;
  Site.kind = Kind;
  Site.message = Message.str();
  const unsigned Index = P.addSite(At, std::move(Site));
  IRBuilder<> B(SplitBlockAndInsertIfThen(Condition, At.getIterator(), /*Unreachable=*/true));
  SmallVector<Value *, 4> Args{B.getInt32(Index)};
  append_range(Args, Details);
  Args.resize(4, B.getInt32(0));
  callBuiltin(B, Builtin::Fail, B.getVoidTy(), Args);
}

void reportIf(Program &P, Instruction &At, Value *Condition, const Twine &Message) {
  abi::Site Site;
  Site.kind = abi::SiteKind::assertion;
  Site.message = Message.str();
  IRBuilder<> B(&At);
  SmallVector<Value *, 4> Args{B.getInt32(P.addSite(At, std::move(Site)))};
  Args.resize(4, B.getInt32(0));
  buildIf(B, Condition, [&] { callBuiltin(B, Builtin::Report, B.getVoidTy(), Args); });
}

void removeUnreached(Module &M) {
  SetVector<const Constant *> Reached;
  for (const Function &F : M)
    if (isKernel(F))
      Reached.insert(&F);
  for (const GlobalVariable &Variable : M.globals())
    if (Variable.hasAttribute(VariableAttribute) && Variable.hasInitializer())
      Reached.insert(&Variable);
  const auto Visit = [&](const User &U) {
    for (const Value *Operand : U.operands())
      if (isa_and_nonnull<Constant>(Operand) && !isa<ConstantData>(Operand))
        Reached.insert(cast<Constant>(Operand));
  };
  // NOLINTNEXTLINE(modernize-loop-convert): it grows.
  for (size_t Next = 0; Next != Reached.size(); ++Next) {
    Visit(*Reached[Next]);
    if (const auto *F = dyn_cast<Function>(Reached[Next]))
      for_each(instructions(*F), Visit);
  }

  SmallVector<GlobalValue *> Dead;
  for (GlobalValue &Global : M.global_values())
    if (!Reached.contains(&Global))
      Dead.push_back(&Global);
  for (GlobalValue *Global : Dead) {
    if (auto *F = dyn_cast<Function>(Global))
      F->dropAllReferences();
    else if (auto *Variable = dyn_cast<GlobalVariable>(Global))
      Variable->setInitializer(nullptr);
    else
      Global->dropAllReferences();
  }
  for (GlobalValue *Global : Dead) {
    Global->removeDeadConstantUsers();
    Global->eraseFromParent();
  }
}

void expandConstantExpressions(Function &F) {
  SetVector<Constant *> Expressions;
  for (const Instruction &I : instructions(F))
    for (Value *Operand : I.operands())
      if (isa<ConstantExpr>(Operand))
        Expressions.insert(cast<Constant>(Operand));
  for (size_t Next = 0; Next != Expressions.size(); ++Next)
    for (Value *Operand : Expressions[Next]->operands())
      if (isa<ConstantExpr>(Operand))
        Expressions.insert(cast<Constant>(Operand));
  convertUsersOfConstantsToInstructions(Expressions.getArrayRef(), &F,
                                        /*RemoveDeadConstants=*/false, /*IncludeSelf=*/true);
}

} // namespace vkcc
