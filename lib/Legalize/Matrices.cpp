#include "Legalize/Matrices.h"

#include "Analysis/Origins.h"
#include "IR/Builtins.h"
#include "IR/Matrices.h"
#include "IR/Rewrite.h"
#include "IR/Versions.h"

#include "llvm/Analysis/ValueTracking.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"
#include "llvm/Transforms/Utils/Local.h"

namespace vkcc {
namespace {

bool isOperation(const Value *V) { return belongsTo(builtinOf(V), Family::Matrix); }

bool givesMatrix(const Value *V) {
  return is_contained({Builtin::MatrixFill, Builtin::MatrixLoad, Builtin::MatrixMad,
                       Builtin::MatrixWithElement, Builtin::MatrixWithWord},
                      builtinOf(V));
}

/// Whether an operation takes a matrix there.
bool takesMatrix(const Use &Operand) {
  const StringRef Letters = infoOf(builtinOf(Operand.getUser())).Signature.drop_front(2);
  return Operand.getOperandNo() < Letters.size() &&
         is_contained({'x', 'T'}, Letters[Operand.getOperandNo()]);
}

bool isChosen(const Use &Operand) {
  return isa<PHINode, FreezeInst>(Operand.getUser()) ||
         (isa<SelectInst>(Operand.getUser()) && Operand.getOperandNo() != 0);
}

/// SPIR-V 1.3 selects only numbers.
PHINode *branchFor(SelectInst &Choice) {
  BasicBlock *Before = Choice.getParent();
  const Instruction *Then = SplitBlockAndInsertIfThen(Choice.getCondition(), &Choice, false);
  PHINode *Phi = PHINode::Create(Choice.getType(), 2, "", Choice.getIterator());
  Phi->addIncoming(Choice.getTrueValue(), const_cast<BasicBlock *>(Then->getParent()));
  Phi->addIncoming(Choice.getFalseValue(), Before);
  replaceAndErase(Choice, Phi);
  return Phi;
}

class Typer {
public:
  explicit Typer(Function &Kernel) : Kernel(Kernel) {}

  /// Returns whether a device can run the kernel.
  bool run() {
    removeUnreachableBlocks(Kernel);
    expandConstantExpressions(Kernel);
    for (Instruction &I : instructions(Kernel))
      if (isOperation(&I))
        Operations.push_back(cast<CallInst>(&I));
    if (!findKinds() || !all_of(Operations, [&](CallInst *Call) { return isComplete(*Call); }) ||
        !reachOneMemoryEach() || !areAllMultiplied())
      return false;
    retype();
    return true;
  }

private:
  /// Follows each matrix through the choices among matrices.
  bool findKinds() {
    for (CallInst *Call : Operations)
      if (givesMatrix(Call))
        Kinds[Call] = constantOperand(*Call, 0);
    for (size_t Next = 0; Next != Kinds.size(); ++Next) {
      const auto [Matrix, Kind] = Kinds.begin()[Next];
      for (const Use &Each : Matrix->uses())
        if (isChosen(Each)
                ? Kinds.try_emplace(cast<Instruction>(Each.getUser()), Kind).first->second != Kind
                : !isOperation(Each.getUser()) || !takesMatrix(Each))
          return false;
    }
    return all_of(make_first_range(Kinds), [&](Instruction *Matrix) {
      return all_of(Matrix->operands(), [&](const Use &Each) {
        return !isChosen(Each) || isa<Constant>(Each) || isKnown(Each);
      });
    });
  }

  bool isKnown(Value *V) const { return Kinds.contains(dyn_cast<Instruction>(V)); }

  bool isComplete(CallInst &Call) const {
    return all_of(Call.args(),
                  [&](const Use &Each) { return !takesMatrix(Each) || isKnown(Each); }) &&
           (!movesMatrix(Call) || isa<ConstantInt>(Call.getArgOperand(3)));
  }

  bool reachOneMemoryEach() const {
    const Origins From(Kernel);
    return all_of(Operations, [&](CallInst *Call) {
      if (!movesMatrix(*Call))
        return true;
      SmallSetVector<Space, 2> Spaces;
      const SmallBitVector Set = From.of(accessedPointer(*Call));
      for (const unsigned Index : Set.set_bits()) {
        const Origin &Each = From.all()[Index];
        Spaces.insert(!Each.Variable                         ? Space::Descriptor
                      : Each.space() == Space::DynamicShared ? Space::Shared
                                                             : Each.space());
      }
      return Spaces.size() == 1 && is_contained({Space::Shared, Space::Descriptor}, Spaces[0]);
    });
  }

  bool areAllMultiplied() const {
    SmallDenseSet<unsigned> Multiplied;
    for (CallInst *Product : callsOf(Kernel, Builtin::MatrixMad))
      for (Value *Operand : drop_begin(Product->args()))
        Multiplied.insert(Kinds.lookup(cast<Instruction>(Operand)));
    return !Multiplied.empty() && all_of(Operations, [&](const CallInst *Call) {
      return Multiplied.contains(constantOperand(*Call, 0));
    });
  }

  void retype() {
    for (auto [Matrix, Kind] : Kinds) {
      if (isa<FreezeInst>(Matrix)) {
        Frozen.push_back(Matrix);
      } else if (auto *Choice = dyn_cast<SelectInst>(Matrix)) {
        Matrix = branchFor(*Choice);
      }
      Typed.emplace_back(Matrix, MatrixKind(Kind).type(Kernel.getContext()));
    }
    for (const auto &[Matrix, Ty] : Typed) {
      Matrix->mutateType(Ty);
      for (Use &Each : Matrix->operands())
        if (isChosen(Each) && isa<Constant>(Each))
          Each = PoisonValue::get(Ty);
    }
    for (Instruction *Freeze : Frozen)
      replaceAndErase(*Freeze, Freeze->getOperand(0));
    for (CallInst *Call : Operations) {
      IRBuilder<> B(Call);
      replaceAndErase(*Call, callBuiltin(B, builtinOf(Call), Call->getType(),
                                         SmallVector<Value *>(Call->args())));
    }
  }

  Function &Kernel;
  SmallVector<CallInst *> Operations;
  MapVector<Instruction *, unsigned> Kinds;
  SmallVector<std::pair<Instruction *, Type *>> Typed;
  SmallVector<Instruction *> Frozen;
};

void lowerChecks(Program &P, Function &Kernel) {
  for (CallInst *Check : callsOf(Kernel, Builtin::Check)) {
    StringRef Message;
    getConstantStringInfo(Check->getArgOperand(1), Message);
    reportIf(P, *Check, IRBuilder<>(Check).CreateNot(Check->getArgOperand(0)), Message);
    Check->eraseFromParent();
  }
}

} // namespace

void addMatrixVersions(Program &P) {
  const Options &Opts = P.Opts;
  for (Function *Kernel : P.kernels()) {
    lowerChecks(P, *Kernel);
    if (callsOf(*Kernel, Builtin::HasMatrices).empty())
      continue;
    if (Opts.WideVersions && Opts.OptLevel != 0 && !Opts.checksMemory() && !Opts.narrows() &&
        Opts.Mode.pointers == abi::Pointers::address)
      answerQuery(addVersion(P, *Kernel, Trait::NativeMatrices), Builtin::HasMatrices, true);
    // Beside the cost of plain arithmetic, that version would gain little.
    if (hasTrait(*Kernel, Trait::Apart))
      eraseVersion(P, *Kernel);
    else
      answerQuery(*Kernel, Builtin::HasMatrices, false);
  }
}

void typeMatrices(Program &P) {
  for (Function *Kernel : P.kernels())
    if (hasTrait(*Kernel, Trait::NativeMatrices) && !Typer(*Kernel).run())
      eraseVersion(P, *Kernel);
}

} // namespace vkcc
