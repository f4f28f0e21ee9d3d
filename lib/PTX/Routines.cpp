#include "IR/Rewrite.h"
#include "PTX/Instructions.h"

#include "llvm/Bitcode/BitcodeReader.h"
#include "llvm/Linker/Linker.h"
#include "llvm/Transforms/Utils/Cloning.h"

asm(".pushsection .rodata\n"
    ".balign 8\n"
    "VkccPtxBitcode: .incbin \"" VKCC_PTX_BITCODE "\"\n"
    "VkccPtxBitcodeEnd:\n"
    ".popsection");
extern "C" __attribute__((visibility("hidden"))) const char VkccPtxBitcode[], VkccPtxBitcodeEnd[];

namespace vkcc::ptx {
namespace {

using namespace kinds;

struct Row {
  StringLiteral Name;
  unsigned Types, Sources;
  StringLiteral Signature;
  unsigned Allowed;
};

constexpr Row Rows[] = {
#define COMPUTED(Name, Types, Sources, Signature, Allowed, ...)                                    \
  {Name, Types, Sources, Signature, Allowed},
#define LOWERED(...)
#include "PTX/Instructions.def"
};

struct ModifierWord {
  StringLiteral Word;
  unsigned Value;
  unsigned Field = Value;
};

// clang-format off
constexpr ModifierWord ModifierWords[] = {
    {"rn", Rn, Round}, {"rz", Rz, Round}, {"rm", Rm, Round}, {"rp", Rp, Round},
    {"rni", Rni, Whole}, {"rzi", Rzi, Whole}, {"rmi", Rmi, Whole}, {"rpi", Rpi, Whole},
    {"ftz", Ftz}, {"ftz", FtzSingle}, {"sat", Sat}, {"relu", Relu}, {"satfinite", Finite},
    {"NaN", NaN}, {"xorsign", XorSign}, {"abs", Abs}, {"cc", SetsCarry}, {"approx", Approx},
    {"and", And, Logic}, {"or", Or, Logic}, {"xor", Xor, Logic},
    {"eq", Equal, Compare}, {"equ", Equal | Unordered, Compare},
    {"ne", Less | Greater, Compare}, {"neu", Less | Greater | Unordered, Compare},
    {"lt", Less, Compare}, {"ltu", Less | Unordered, Compare}, {"lo", Less, Compare},
    {"le", Less | Equal, Compare}, {"leu", Less | Equal | Unordered, Compare}, {"ls", Less | Equal, Compare},
    {"gt", Greater, Compare}, {"gtu", Greater | Unordered, Compare}, {"hi", Greater, Compare},
    {"ge", Greater | Equal, Compare}, {"geu", Greater | Equal | Unordered, Compare}, {"hs", Greater | Equal, Compare},
    {"num", Less | Equal | Greater, Compare}, {"nan", Unordered, Compare}};
// clang-format on

/// How an instruction fits a row.
struct Fit {
  Kind Type = Kind::B8, Source = Kind::B8;
  unsigned Modifiers = Plain;
  StringRef Results = "", Operands = "";

  Kind kindOf(char Letter) const {
    const std::array Each{Type,      Source,     Kind(unsigned(Type) + 1),
                          Kind::U32, Kind::S32,  Kind::F32,
                          Kind::U16, Kind::Pred, Kind::Pred,
                          Kind::U32};
    return Each[StringRef("tswuifhpcn").find(Letter)];
  }
  bool hasPairs() const { return laneOf(Type) != Type; }
  size_t numOperands() const { return Operands.size() + (Results != "n"); }
};

std::optional<Fit> fit(const Row &R, const Statement &S) {
  const auto [Opcode, Required] = StringRef(R.Name).split('.');
  if (Opcode != (S.opcode() == "barrier" ? "bar" : S.opcode()))
    return std::nullopt;
  Words W(S.Words);
  if (Opcode == "bar")
    W.take({"cta"}), W.take({"aligned"});
  if (!Required.empty() &&
      any_of(split(Required, '.'), [&](StringRef Word) { return W.take({Word}).empty(); }))
    return std::nullopt;
  Fit Found;
  for (const auto &[Set, Member] :
       {std::pair(R.Types, &Fit::Type), std::pair(R.Sources, &Fit::Source)})
    if (Set != None) {
      const std::optional<Kind> Next = W.takeKind();
      if (!Next || (Set >> unsigned(laneOf(*Next)) & 1) == 0)
        return std::nullopt;
      Found.*Member = *Next;
    }
  for (const StringRef Word : W.Left) {
    const auto *Known = find_if(ModifierWords, [&](const ModifierWord &Each) {
      return Each.Word == Word && (Each.Value & ~R.Allowed) == 0;
    });
    if (Known == std::end(ModifierWords) || (Found.Modifiers & Known->Field) != 0)
      return std::nullopt;
    Found.Modifiers |= Known->Value;
  }
  std::tie(Found.Results, Found.Operands) = StringRef(R.Signature).split(':');
  if ((Found.Modifiers & Logic) == 0)
    Found.Operands.consume_back("c");
  // Pairs are for what works on each half alone.
  const bool HalvesApart = R.Sources == None ? R.Signature.find_first_of("wu") == StringRef::npos
                                             : Opcode == "set" && Found.Source == Found.Type;
  if (((Found.hasPairs() || laneOf(Found.Source) != Found.Source) && !HalvesApart) ||
      ((R.Allowed & Compare) != 0 && (Found.Modifiers & Compare) == 0))
    return std::nullopt;
  return Found;
}

/// `Held` stays what it is if the instruction has one lane.
Value *lane(IRBuilderBase &B, Value *Held, bool Pairs, unsigned Index) {
  return Pairs && Held->getType()->isIntegerTy(32)
             ? B.CreateAnd(B.CreateLShr(Held, 16UL * Index), 0xffff)
             : Held;
}

} // namespace

Routines::Routines(Module &Into) : Into(Into) {
  const StringRef Bitcode(VkccPtxBitcode, VkccPtxBitcodeEnd - VkccPtxBitcode);
  Library = cantFail(getLazyBitcodeModule({Bitcode, "PTX routines"}, Into.getContext()));
  cantFail(Library->materializeMetadata());
  Library->setDataLayout(Into.getDataLayout());
  Library->setTargetTriple(Into.getTargetTriple());
  Library->getModuleFlagsMetadata()->clearOperands();
  Library->getNamedGlobal("llvm.global.annotations")->eraseFromParent();
}

Function *Routines::find(size_t Row, Kind Type, Kind Source) const {
  const Constant *Table = Library->getNamedGlobal("PtxRoutines")->getInitializer();
  const auto &Entries = *cast<GlobalVariable>(Table->getAggregateElement(Row));
  const auto *Found = find_if(Entries.getInitializer()->operands(), [&](const Value *Entry) {
    const auto Member = [&](unsigned Index) {
      return Kind(cast<ConstantInt>(cast<User>(Entry)->getOperand(Index))->getZExtValue());
    };
    return Member(0) == Type && Member(1) == Source;
  });
  return cast<Function>(cast<User>(*Found)->getOperand(2));
}

bool Routines::usesWideTypes(Function &Routine) {
  cantFail(Routine.materialize());
  return any_of(Routine.args(),
                [](const Argument &Each) { return Each.getType()->isIntegerTy(64); }) ||
         any_of(instructions(Routine), [&](Instruction &I) {
           auto *Call = dyn_cast<CallInst>(&I);
           return I.getType()->getScalarSizeInBits() >= 64 ||
                  (Call && usesWideTypes(*Call->getCalledFunction()));
         });
}

void Routines::compute(Machine &M, const Statement &S) {
  std::optional<Fit> How;
  size_t Index = 0;
  for (const auto &[Next, Each] : enumerate(Rows))
    if (const std::optional<Fit> Other = fit(Each, S);
        Other && (!How || How->numOperands() != S.Operands.size()))
      std::tie(How, Index) = std::pair(Other, Next);
  if (!How)
    return M.unsupported(S);
  if (!M.hasOperands(S, How->numOperands(), How->numOperands()))
    return;
  Function &Routine = *find(Index, laneOf(How->Type), laneOf(How->Source));
  if (M.P.Opts.narrows() && usesWideTypes(Routine))
    return M.refuseNarrowing(S);
  Routine.setLinkage(GlobalValue::ExternalLinkage);
  const FunctionCallee Callee =
      Into.getOrInsertFunction(Routine.getName(), Routine.getFunctionType());

  IRBuilderBase &B = M.B;
  Value *Carry = Into.getOrInsertGlobal(CarryName, B.getInt8Ty());
  Value *Other = createLocal(M.F, B.getInt8Ty());
  SmallVector<Value *> Operands;
  for (const auto &[From, Letter] :
       zip(ArrayRef(S.Operands).take_back(How->Operands.size()), How->Operands))
    Operands.push_back(M.read(From, How->kindOf(Letter)));
  Operands.resize(NumRoutineOperands, B.getFalse());
  const auto Call = [&](unsigned Lane) -> Value * {
    SmallVector<Value *> Arguments{B.getInt32(How->Modifiers), Carry, Other};
    for (Value *Each : Operands)
      Arguments.push_back(B.CreateZExt(lane(B, Each, How->hasPairs(), Lane),
                                       Routine.getArg(Arguments.size())->getType()));
    return Calls.emplace_back(B.CreateCall(Callee, Arguments));
  };
  Value *Result = Call(0);
  if (How->Results == "n")
    return;

  const Kind Gives = How->kindOf(How->Results[0]);
  Value *High = How->hasPairs() ? Call(1) : nullptr;
  if (High && Gives != Kind::Pred)
    Result = B.CreateOr(Result, B.CreateShl(High, 16));
  const Operand &To = S.Operands[0];
  const bool Both = How->Results.size() == 2 && To.Is == Operand::Form::Binary && To.Text == "|";
  M.write(Both ? To.Parts[0] : To, B.CreateTrunc(Result, B.getIntNTy(widthOf(Gives))), Gives);
  if (Both)
    M.write(To.Parts[1], B.CreateIsNotNull(High ? High : B.CreateLoad(B.getInt8Ty(), Other)),
            Kind::Pred);
}

void Routines::link() {
  SmallPtrSet<const GlobalObject *, 16> Old;
  for (const GlobalObject &Each : Into.global_objects())
    if (isa<GlobalVariable>(Each) || !Each.isDeclaration())
      Old.insert(&Each);
  Linker::linkModules(Into, std::move(Library), Linker::LinkOnlyNeeded);
  for (GlobalObject &Each : Into.global_objects()) {
    if (Old.contains(&Each) || Each.isDeclaration())
      continue;
    Each.setComdat(nullptr);
    Each.setLinkage(GlobalValue::InternalLinkage);
    // All that a routine writes of its own is in shared memory.
    if (auto *Variable = dyn_cast<GlobalVariable>(&Each); Variable && !Variable->isConstant()) {
      Variable->setInitializer(nullptr);
      Variable->setLinkage(GlobalValue::ExternalLinkage);
      setSpace(*Variable, Space::Shared);
    }
  }
  Into.getComdatSymbolTable().clear();

  // What other modifiers need is then gone before it is inlined, once for each instruction.
  DenseMap<std::pair<Function *, Value *>, Function *> Special;
  for (CallInst *Call : Calls) {
    Function *General = Call->getCalledFunction();
    Function *&Own = Special[{General, Call->getArgOperand(0)}];
    if (ValueToValueMapTy Map; !Own) {
      Own = CloneFunction(General, Map);
      Own->getArg(0)->replaceAllUsesWith(Call->getArgOperand(0));
    }
    Call->setCalledFunction(Own);
  }
}

} // namespace vkcc::ptx
