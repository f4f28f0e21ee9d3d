#include "Memory/MemoryTests.h"

#include "IR/Builtins.h"
#include "IR/Rewrite.h"
#include "Memory/Regions.h"

namespace vkcc {
namespace {

using detail::memory;

class Tester {
public:
  Tester(Program &P, Function &Kernel) : P(P), Kernel(Kernel), Info(P.info(Kernel)) {}

  Value *answer(CallInst &Test) {
    IRBuilder<> B(&Test);
    SmallVector<const Value *> Objects;
    getUnderlyingObjects(Test.getArgOperand(0), Objects, nullptr, /*MaxLookup=*/0);
    const auto Answers = map_to_vector(Objects, [&](const Value *V) { return memoryOf(*V); });
    if (Answers.front() && all_equal(Answers))
      return B.getInt32(unsigned(*Answers.front()));

    Value *Address = B.CreatePtrToInt(Test.getArgOperand(0), B.getInt64Ty());
    Value *Answer = B.getInt32(unsigned(memory::global));
    const auto When = [&](Value *Holds, memory Then) {
      Answer = B.CreateSelect(Holds, B.getInt32(unsigned(Then)), Answer);
    };
    Value *Tags = B.CreateAnd(B.CreateTrunc(B.CreateLShr(Address, 32), B.getInt32Ty()), SpaceOfTag);
    When(B.CreateICmpEQ(Tags, B.getInt32(firstTag(Space::Private))), memory::local);
    When(B.CreateICmpEQ(Tags, B.getInt32(firstTag(Space::Shared))), memory::shared);
    for (const auto &[Start, Size] : constants(B))
      When(B.CreateICmpULT(B.CreateSub(Address, B.CreatePtrToInt(Start, B.getInt64Ty())),
                           B.getInt64(Size)),
           memory::constant);
    return Answer;
  }

private:
  const abi::Variable *constantOf(const abi::Parameter &Parameter) const {
    if (Parameter.variable == abi::no_variable)
      return nullptr;
    const abi::Variable &Variable = P.Reflection.variables[Parameter.variable];
    return Variable.constant ? &Variable : nullptr;
  }

  const abi::Variable *constantAt(size_t Slot) const {
    const auto Found =
        std::ranges::find(Info.parameters, Info.pointers[Slot].offset, &abi::Parameter::offset);
    const abi::Variable *Variable = Found == Info.parameters.end() ? nullptr : constantOf(*Found);
    return Variable && !Variable->by_value ? Variable : nullptr;
  }

  std::optional<memory> memoryOf(const Value &Object) const {
    if (isa<AllocaInst>(Object))
      return memory::local;
    if (builtinOf(&Object) == Builtin::SharedWindow)
      return memory::shared;
    if (builtinOf(&Object) == Builtin::ArgumentPointer)
      return constantAt(constantOperand(cast<CallInst>(Object), 0)) ? memory::constant
                                                                    : memory::global;
    const auto *Variable = dyn_cast<GlobalVariable>(&Object);
    if (!Variable)
      return std::nullopt;
    if (spaceOf(*Variable) == Space::Parameter)
      return constantOf(Info.parameters[slotOf(*Variable)]) ? memory::constant : memory::local;
    if (spaceOf(*Variable) == Space::Constant)
      return Variable->hasAttribute(ConstantMemoryAttribute) ? memory::constant : memory::global;
    return memory::shared;
  }

  /// The start and size of each object in constant memory that the kernel names.
  MapVector<Value *, uint64_t> constants(IRBuilderBase &B) const {
    MapVector<Value *, uint64_t> Found;
    for (Instruction &I : instructions(Kernel))
      for (Value *Operand : I.operands())
        if (auto *Variable = dyn_cast<GlobalVariable>(Operand);
            Variable && memoryOf(*Variable) == memory::constant)
          Found[Variable] = sizeOf(P.M, Variable->getValueType());
    for (size_t Slot = 0; Slot != Info.pointers.size(); ++Slot)
      if (const abi::Variable *Variable = constantAt(Slot))
        Found[callBuiltin(B, Builtin::ArgumentPointer, B.getPtrTy(), {B.getInt32(Slot)})] =
            P.Reflection.types[Variable->type].stored_size;
    return Found;
  }

  Program &P;
  Function &Kernel;
  const abi::Kernel &Info;
};

} // namespace

void answerMemoryTests(Program &P) {
  for (Function *Kernel : P.kernels())
    if (const SmallVector<CallInst *> Tests = callsOf(*Kernel, Builtin::MemoryOf); !Tests.empty()) {
      expandConstantExpressions(*Kernel);
      for (CallInst *Test : Tests)
        replaceAndErase(*Test, Tester(P, *Kernel).answer(*Test));
    }
}

} // namespace vkcc
