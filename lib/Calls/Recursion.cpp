#include "Calls/Recursion.h"

#include "Analysis/Callers.h"
#include "Calls/DeadEnds.h"
#include "IR/Builtins.h"
#include "IR/Rewire.h"
#include "IR/Rewrite.h"

#include "llvm/ADT/SCCIterator.h"
#include "llvm/Analysis/CallGraph.h"
#include "llvm/Transforms/Utils/Cloning.h"

namespace vkcc {
namespace {

class Machine {
public:
  Machine(Program &P, ArrayRef<Function *> Group, Function &Entry)
      : P(P), Group(Group), Entry(Entry), B(Entry.getContext()),
        F(*Function::Create(Entry.getFunctionType(), GlobalValue::InternalLinkage,
                            Entry.getName() + ".machine", P.M)) {}

  Function *build() {
    if (const DISubprogram *Scope = Entry.getSubprogram()) {
      F.setSubprogram(MDNode::replaceWithDistinct(Scope->clone()));
      Start = DILocation::get(F.getContext(), Scope->getLine(), 1, F.getSubprogram());
    }
    BasicBlock *First = newBlock();
    B.SetCurrentDebugLocation(Start);
    Depth = B.CreateAlloca(B.getInt32Ty(), nullptr, "depth");
    ReturnSites = createStack(B.getInt32Ty(), "sites");
    B.CreateStore(B.getInt32(0), Depth);
    // Until the calls are wired, this stands for the ways into bodies and back from calls.
    Ways = B.CreateSwitch(B.getInt32(0), First);
    for (Function *Member : Group)
      Bodies[Member] = {};
    for (Function *Member : Group)
      addBody(*Member);
    Ways->setDefaultDest(Bodies[&Entry].Enter);
    for (Body &Each : make_second_range(Bodies))
      for (CallSite &Site : Each.Callers)
        cut(Site, Each);
    // A value lives across a call if a resumption reaches one of its uses without passing it.
    append_range(Locals, demoteUndominated(F));
    for (AllocaInst *Local : Locals)
      giveFrames(*Local);

    Ways->eraseFromParent();
    moveTo(First, Start);
    enter(Bodies[&Entry], to_vector_of<Value *>(make_pointer_range(F.args())), 0);
    for (auto &[Member, Each] : Bodies)
      wire(*Member, Each);
    promoteLocals(F);
    return &F;
  }

private:
  struct CallSite {
    CallInst *Call;
    BasicBlock *Resume = nullptr;
  };
  struct Body {
    BasicBlock *Enter = nullptr;
    BasicBlock *Leave = nullptr;
    SmallVector<AllocaInst *> Arguments;
    AllocaInst *Result = nullptr;
    SmallVector<CallSite> Callers;
  };

  BasicBlock *newBlock() {
    B.SetInsertPoint(BasicBlock::Create(F.getContext(), "", &F));
    return B.GetInsertBlock();
  }
  void moveTo(BasicBlock *Block, const DebugLoc &Where) {
    B.SetInsertPoint(Block);
    B.SetCurrentDebugLocation(Where);
  }
  void addWay(BasicBlock *To) { Ways->addCase(B.getInt32(Ways->getNumCases() + 1), To); }
  Value *depth() { return B.CreateLoad(B.getInt32Ty(), Depth); }
  Value *frameOf(AllocaInst *Frames) {
    return B.CreateInBoundsGEP(Frames->getAllocatedType(), Frames, {B.getInt32(0), depth()});
  }

  void addBody(Function &Member) {
    Body &Own = Bodies[&Member];
    Own.Leave = newBlock();
    B.CreateUnreachable();
    Own.Enter = newBlock();
    addWay(Own.Enter);
    SmallVector<Value *> Arguments;
    for (Argument &Formal : Member.args()) {
      // The inliner would promise this of all activations together.
      Formal.removeAttr(Attribute::NoAlias);
      Own.Arguments.push_back(createLocal(F, Formal.getType()));
      Arguments.push_back(B.CreateLoad(Formal.getType(), Own.Arguments.back()));
    }
    CallInst *Call = B.CreateCall(&Member, Arguments);
    if (!Call->getType()->isVoidTy())
      B.CreateStore(Call, Own.Result = createLocal(F, Call->getType()));
    B.CreateBr(Own.Leave);

    InlineFunctionInfo Info;
    InlineFunction(*Call, Info, false, nullptr, /*InsertLifetime=*/false);
    append_range(Locals, Info.StaticAllocas);
    for (CallBase *Inner : Info.InlinedCallSites)
      if (is_contained(Group, Inner->getCalledFunction()))
        Bodies[Inner->getCalledFunction()].Callers.push_back({cast<CallInst>(Inner)});
  }

  /// Ends the block at the call, and resumes with the callee's result.
  void cut(CallSite &Site, const Body &Callee) {
    BasicBlock *Block = Site.Call->getParent();
    Site.Resume = Block->splitBasicBlock(Site.Call->getNextNode());
    ReplaceInstWithInst(Block->getTerminator(), new UnreachableInst(F.getContext()));
    addWay(Site.Resume);
    B.SetInsertPoint(&Site.Resume->front());
    if (Callee.Result)
      Site.Call->replaceAllUsesWith(B.CreateLoad(Site.Call->getType(), Callee.Result));
  }

  AllocaInst *createStack(Type *Frame, StringRef Name) {
    AllocaInst *Stack = createLocal(F, ArrayType::get(Frame, P.Opts.MaxRecursion), Name);
    Stack->setMetadata(StackMetadata, MDNode::get(F.getContext(), {}));
    return Stack;
  }

  void giveFrames(AllocaInst &Local) {
    Type *Ty = Local.getAllocatedType();
    if (Local.isArrayAllocation())
      Ty = ArrayType::get(Ty, cast<ConstantInt>(Local.getArraySize())->getZExtValue());
    if (const uint64_t Padding = offsetToAlignment(sizeOf(P.M, Ty), Local.getAlign()))
      Ty = StructType::get(Ty, ArrayType::get(B.getInt8Ty(), Padding));
    AllocaInst *Frames = createStack(Ty, Local.getName());
    Frames->setAlignment(Local.getAlign());
    while (!Local.use_empty()) {
      Use &U = *Local.use_begin();
      B.SetInsertPoint(placeOf(U));
      setUse(U, frameOf(Frames));
    }
    Local.eraseFromParent();
  }

  void enter(const Body &Callee, ArrayRef<Value *> Arguments, unsigned Site) {
    for (const auto [Argument, Slot] : zip(Arguments, Callee.Arguments))
      B.CreateStore(Argument, Slot);
    B.CreateStore(B.getInt32(Site), frameOf(ReturnSites));
    B.CreateBr(Callee.Enter);
  }

  void wire(const Function &Member, const Body &Own) {
    SmallVector<BasicBlock *> Resumptions;
    for (const auto &[Call, Resume] : Own.Callers) {
      BasicBlock *Block = Call->getParent();
      Block->getTerminator()->eraseFromParent();
      B.SetCurrentDebugLocation(Call->getDebugLoc());
      BasicBlock *TooDeep = newBlock();
      createDeadEnd(B, abi::SiteKind::stack,
                    "recursion passed the depth of " + Twine(P.Opts.MaxRecursion) +
                        "; raise it with --max-recursion");
      BasicBlock *Go = newBlock();
      B.SetInsertPoint(Block);
      Value *Deeper = B.CreateNUWAdd(depth(), B.getInt32(1));
      B.CreateCondBr(B.CreateICmpULT(Deeper, B.getInt32(P.Opts.MaxRecursion)), Go, TooDeep);
      B.SetInsertPoint(Go);
      B.CreateStore(Deeper, Depth);
      enter(Own, SmallVector<Value *>(Call->args()), (&Member == &Entry) + Resumptions.size());
      Resumptions.push_back(Resume);
      Call->eraseFromParent();
    }

    B.SetCurrentDebugLocation(Start);
    if (&Member == &Entry) {
      Resumptions.insert(Resumptions.begin(), newBlock());
      Own.Result ? B.CreateRet(B.CreateLoad(F.getReturnType(), Own.Result)) : B.CreateRetVoid();
    }
    Own.Leave->getTerminator()->eraseFromParent();
    B.SetInsertPoint(Own.Leave);
    if (Resumptions.empty()) {
      B.CreateUnreachable();
      return;
    }
    Value *Site = B.CreateLoad(B.getInt32Ty(), frameOf(ReturnSites));
    B.CreateStore(B.CreateSub(depth(), B.getInt32(1)), Depth);
    buildDispatch(B, Site, Resumptions);
  }

  Program &P;
  ArrayRef<Function *> Group;
  Function &Entry;
  IRBuilder<> B;
  Function &F;
  DebugLoc Start;
  AllocaInst *Depth = nullptr;
  AllocaInst *ReturnSites = nullptr;
  SwitchInst *Ways = nullptr;
  MapVector<const Function *, Body> Bodies;
  SmallVector<AllocaInst *> Locals;
};

/// Callers come before their callees.
std::vector<SmallVector<Function *>> recursiveGroups(Module &M) {
  std::vector<SmallVector<Function *>> Groups;
  CallGraph Graph(M);
  for (auto Component = scc_begin(&Graph); !Component.isAtEnd(); ++Component)
    if (Component.hasCycle()) {
      Groups.emplace_back();
      for (const CallGraphNode *Node : *Component)
        Groups.back().push_back(Node->getFunction());
    }
  std::reverse(Groups.begin(), Groups.end());
  return Groups;
}

void refuseCollectives(Program &P, ArrayRef<Function *> Group, const FunctionSet &Collective) {
  for (Function *Member : Group)
    for (CallInst *Call : collect<CallInst>(*Member))
      if (!is_contained(Group, Call->getCalledFunction()) &&
          (isSubgroupOperation(*Call) || Collective.contains(Call->getCalledFunction())))
        P.Diags.error(*Call, "a recursive function cannot use subgroup operations; write the "
                             "recursion as a loop, or move the operation to the caller");
}

} // namespace

void lowerRecursion(Program &P) {
  const FunctionSet Collective = functionsThatReach(P.M, isSubgroupOperation);
  for (const SmallVector<Function *> &Group : recursiveGroups(P.M)) {
    refuseCollectives(P, Group, Collective);
    for (Function *Entry : Group) {
      SmallVector<CallInst *> Outside;
      for (User *U : Entry->users())
        if (!is_contained(Group, cast<CallInst>(U)->getFunction()))
          Outside.push_back(cast<CallInst>(U));
      Function *Replacement = Outside.empty() ? nullptr : Machine(P, Group, *Entry).build();
      for (CallInst *Call : Outside) {
        Call->setCalledFunction(Replacement);
        Call->setAttributes({});
      }
    }
  }
  removeUnreached(P.M);
}

} // namespace vkcc
