#include "Control/Irreducible.h"

#include "IR/Rewire.h"
#include "IR/Rewrite.h"

#include "llvm/IR/CycleInfo.h"

namespace vkcc {
namespace {

/// The edges that go through one new header, as the sources of each target.
using Edges = MapVector<BasicBlock *, SmallSetVector<BasicBlock *, 4>>;

/// `Outer` is the index in `All` of the irreducible cycle directly around `C`, if there is one.
void findEdges(const Cycle &C, std::optional<size_t> Outer, std::vector<Edges> &All) {
  if (C.isReducible()) {
    Outer.reset();
  } else {
    if (!Outer) {
      Outer = All.size();
      Edges &Own = All.emplace_back();
      for (BasicBlock *Entry : C.entries())
        for (BasicBlock *From : predecessors(Entry))
          if (!C.contains(From))
            Own[Entry].insert(From);
    }
    for (BasicBlock *From : predecessors(C.getHeader()))
      if (C.contains(From))
        All[*Outer][C.getHeader()].insert(From);
  }
  for (const Cycle *Child : C.children())
    findEdges(*Child, Outer, All);
}

void addHeader(Function &F, const Edges &Through) {
  IRBuilder<> B(F.getContext());
  AllocaInst *Selector = createLocal(F, B.getInt32Ty(), "entry");
  BasicBlock *Header = BasicBlock::Create(F.getContext(), "cycle", &F);
  SmallVector<BasicBlock *> Targets;
  for (const auto &[Target, Sources] : Through) {
    // One block for each edge: a shared one would be entered from inside and outside the cycle.
    for (BasicBlock *From : Sources) {
      B.SetInsertPoint(BasicBlock::Create(F.getContext(), "", &F));
      B.CreateStore(B.getInt32(Targets.size()), Selector);
      B.CreateBr(Header);
      From->getTerminator()->replaceSuccessorWith(Target, B.GetInsertBlock());
    }
    Targets.push_back(Target);
  }
  B.SetInsertPoint(Header);
  buildDispatch(B, B.CreateLoad(B.getInt32Ty(), Selector), Targets);
}

} // namespace

void makeFunctionReducible(Function &F) {
  EliminateUnreachableBlocks(F);
  CycleInfo Cycles;
  Cycles.compute(F);
  std::vector<Edges> All;
  for (const Cycle *Top : Cycles.toplevel_cycles())
    findEdges(*Top, std::nullopt, All);
  if (All.empty())
    return;
  demotePhis(F);
  for (const Edges &Through : All)
    addHeader(F, Through);
  restoreSSA(F);
}

void makeReducible(Program &P) {
  for (Function *F : P.definitions())
    makeFunctionReducible(*F);
}

} // namespace vkcc
