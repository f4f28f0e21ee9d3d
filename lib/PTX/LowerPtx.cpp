#include "PTX/LowerPtx.h"

#include "IR/Rewrite.h"
#include "PTX/Instructions.h"

#include "llvm/IR/InlineAsm.h"

namespace vkcc {
namespace ptx {
namespace {

/// Ends the block with a jump or a return, and goes on in one that nothing leads to yet.
void leaveBlock(Machine &M, function_ref<void()> Terminate) {
  BasicBlock *Block = M.B.GetInsertBlock();
  BasicBlock *Rest = Block->splitBasicBlock(M.B.GetInsertPoint());
  Block->getTerminator()->eraseFromParent();
  const DebugLoc Where = M.B.getCurrentDebugLocation();
  M.B.SetInsertPoint(Block);
  Terminate();
  M.B.SetInsertPoint(Rest->begin());
  M.B.SetCurrentDebugLocation(Where);
}

void lowerMove(Machine &M, const Statement &S, Words &W) {
  const std::optional<Kind> Type = W.takeKind();
  if (!Type)
    return M.unsupported(S);
  if (!M.hasOperands(S, 2, 2))
    return;
  if (widthOf(*Type) >= 64)
    M.refuseNarrowing(S);
  M.write(S.Operands[0], M.read(S.Operands[1], *Type), *Type);
}

void lowerBranch(Machine &M, const Statement &S, Words &W) {
  W.take({"uni"});
  if (!M.hasOperands(S, 1, 1))
    return;
  for (const StringMap<BasicBlock *> *Scope : reverse(M.Labels))
    if (BasicBlock *Target = Scope->lookup(S.Operands[0].Text))
      return leaveBlock(M, [&] { M.B.CreateBr(Target); });
  M.fail("a branch in PTX must lead to a label in the same asm statement");
}

void lowerExit(Machine &M, const Statement &S, Words &) {
  if (M.hasOperands(S, 0, 0))
    leaveBlock(M, [&] {
      M.B.CreateCall(M.P.M.getOrInsertFunction(ExitName, M.B.getVoidTy()));
      M.B.CreateUnreachable();
    });
}

void ignoreHint(Machine &, const Statement &, Words &W) { W.Left.clear(); }

using Lowering = void (*)(Machine &, const Statement &, Words &);

constexpr std::pair<StringLiteral, Lowering> Lowerings[] = {
#define COMPUTED(...)
#define LOWERED(Opcode, Function) {Opcode, Function},
#include "PTX/Instructions.def"
};

/// One asm statement.
class Translator {
public:
  Translator(Machine &M, Routines &Library, CallInst &Call)
      : M(M), B(M.B), Library(Library), Call(Call), Asm(*cast<InlineAsm>(Call.getCalledOperand())) {
  }

  void run() {
    B.SetInsertPoint(&Call);
    M.Problem.clear();
    M.Arguments.clear();
    // It holds the place of a refusal.
    Instruction *Start = B.CreateIntrinsic(Intrinsic::donothing, {});
    bindOperands();
    const std::string Text = text();
    if (Expected<std::vector<Statement>> Statements = parse(Text))
      translate(*Statements);
    else
      M.fail(toString(Statements.takeError()));
    replaceAndErase(Call, results());
    if (B.SetInsertPoint(Start); !M.Problem.empty())
      B.CreateCall(
          M.P.M.getOrInsertFunction((RefusedPrefix + "ptx:" + M.Problem).str(), B.getVoidTy()));
    Start->eraseFromParent();
  }

private:
  ArrayRef<Type *> resultTypes() const {
    const ArrayRef<Type *> Whole = Asm.getFunctionType()->subtypes().take_front();
    return Whole[0]->isVoidTy()     ? ArrayRef<Type *>()
           : Whole[0]->isStructTy() ? Whole[0]->subtypes()
                                    : Whole;
  }

  void addRegister(Value *Initial) {
    if (Type *Ty = Initial->getType(); !Ty->isIntOrPtrTy() && !Ty->isFloatingPointTy())
      M.fail("an operand of inline PTX must be a number or a pointer");
    B.CreateStore(Initial, M.Arguments.emplace_back(createLocal(M.F, Initial->getType())));
  }

  void bindOperands() {
    for (Type *Ty : resultTypes())
      addRegister(Constant::getNullValue(Ty));
    Immediates.resize(M.Arguments.size());
    const InlineAsm::ConstraintInfoVector Constraints = Asm.ParseConstraints();
    if (any_of(Constraints, [](const InlineAsm::ConstraintInfo &Each) { return Each.isIndirect; }))
      return M.fail("inline PTX has no memory operands; pass the address with \"l\"");
    for (const auto &[Given, Constraint] :
         zip(Call.args(), drop_begin(Constraints, M.Arguments.size()))) {
      addRegister(Given);
      const StringRef Code = Constraint.Codes.front();
      Immediates.push_back(Code == "n" || Code == "i" ? dyn_cast<ConstantInt>(Given) : nullptr);
      if (unsigned Output = 0; to_integer(Code, Output) && M.Problem.empty()) {
        const std::string Name = "%" + utostr(Output);
        M.writeAsItIs({Operand::Form::Name, Name}, Given);
      }
    }
  }

  /// As the programmer wrote it, with the values of immediate operands. LLVM writes `%0` as `$0` or
  /// `${0:modifier}`, and a dollar as two.
  std::string text() const {
    std::string Text;
    for (StringRef Rest = Asm.getAsmString(); !Rest.empty();) {
      Text += Rest.split('$').first;
      Rest = Rest.split('$').second;
      if (Rest.consume_front("$"))
        Text += '$';
      const bool Braced = !Text.ends_with('$') && Rest.consume_front("{");
      if (unsigned Index = 0; !Text.ends_with('$') && !Rest.consumeInteger(10, Index))
        Text +=
            Index < Immediates.size() && Immediates[Index]
                ? toString(Immediates[Index]->getValue(), 10, Immediates[Index]->getBitWidth() > 1)
                : "%" + utostr(Index);
      if (Braced)
        Rest = Rest.split('}').second;
    }
    return Text;
  }

  /// The labels of each block, by the position of its brace, plus one. They are visible before
  /// their place too.
  std::vector<StringMap<BasicBlock *>> findLabels(ArrayRef<Statement> Statements) {
    std::vector<StringMap<BasicBlock *>> Labels(Statements.size() + 1);
    SmallVector<size_t> Open{0};
    for (const auto &[Index, S] : enumerate(Statements))
      if (S.Is == Statement::Form::Open) {
        Open.push_back(Index + 1);
      } else if (S.Is == Statement::Form::Close && Open.size() > 1) {
        Open.pop_back();
      } else if (S.Is == Statement::Form::Label) {
        if (Labels[Open.back()].contains(S.Name))
          M.fail("the label '" + S.Name + "' stands twice in this PTX");
        Labels[Open.back()][S.Name] = BasicBlock::Create(B.getContext(), "", &M.F);
        new UnreachableInst(B.getContext(), Labels[Open.back()][S.Name]);
      }
    return Labels;
  }

  void placeLabel(BasicBlock &Label) {
    leaveBlock(M, [&] { B.CreateBr(&Label); });
    Label.moveBefore(B.GetInsertBlock());
    Label.getTerminator()->eraseFromParent();
    BranchInst::Create(B.GetInsertBlock(), &Label);
  }

  void translate(ArrayRef<Statement> Statements) {
    const std::vector<StringMap<BasicBlock *>> Labels = findLabels(Statements);
    M.Labels = {Labels.data()};
    for (const auto &[Index, S] : enumerate(Statements))
      if (S.Is == Statement::Form::Open) {
        M.open();
        M.Labels.push_back(&Labels[Index + 1]);
      } else if (S.Is == Statement::Form::Close) {
        M.close();
        M.Labels.pop_back_n(M.Labels.size() > 1);
      } else if (S.Is == Statement::Form::Register) {
        M.declare(S);
      } else if (!M.Problem.empty()) {
        continue;
      } else if (S.Is == Statement::Form::Label) {
        placeLabel(*M.Labels.back()->lookup(S.Name));
      } else if (S.Guard) {
        buildIf(B, M.read(*S.Guard, Kind::Pred), [&] { execute(S); });
      } else {
        execute(S);
      }
  }

  void execute(const Statement &S) {
    const auto *Own = find_if(Lowerings, [&](const auto &Row) { return Row.first == S.opcode(); });
    if (Own == std::end(Lowerings))
      return Library.compute(M, S);
    Words W(S.Words);
    Own->second(M, S, W);
    if (!W.Left.empty()) {
      M.Problem.clear();
      M.unsupported(S);
    }
  }

  Value *results() {
    Value *Whole = Call.getType()->isVoidTy() ? nullptr : PoisonValue::get(Call.getType());
    for (const auto &[Index, Ty] : enumerate(resultTypes())) {
      Value *Part = B.CreateLoad(Ty, M.Arguments[Index]);
      Whole = Call.getType()->isStructTy() ? B.CreateInsertValue(Whole, Part, Index) : Part;
    }
    return Whole;
  }

  Machine &M;
  IRBuilderBase &B;
  Routines &Library;
  CallInst &Call;
  const InlineAsm &Asm;
  SmallVector<const ConstantInt *> Immediates;
};

} // namespace
} // namespace ptx

void lowerPtx(Program &P) {
  if (!P.Opts.Cuda)
    return;
  std::optional<ptx::Routines> Library;
  for (Function *F : P.definitions()) {
    ptx::Machine M(P, *F);
    for (CallInst *Call : collect<CallInst>(*F))
      if (Call->isInlineAsm())
        ptx::Translator(M, Library ? *Library : Library.emplace(P.M), *Call).run();
  }
  if (Library)
    Library->link();
}

void finishPtx(Program &P) {
  if (Function *Exit = P.M.getFunction(ptx::ExitName))
    for (User *Call : make_early_inc_range(Exit->users())) {
      ReplaceInstWithInst(cast<Instruction>(Call)->getNextNode(),
                          ReturnInst::Create(P.M.getContext()));
      cast<Instruction>(Call)->eraseFromParent();
    }
  if (GlobalVariable *Carry = P.M.getNamedGlobal(ptx::CarryName)) {
    MapVector<Function *, AllocaInst *> Flags;
    for (Use &Each : make_early_inc_range(Carry->uses())) {
      Function *Kernel = cast<Instruction>(Each.getUser())->getFunction();
      AllocaInst *&Flag = Flags[Kernel];
      Each = Flag ? Flag : Flag = createLocal(*Kernel, Carry->getValueType());
    }
    for (Function *Kernel : make_first_range(Flags))
      promoteLocals(*Kernel);
  }
}

} // namespace vkcc
