#include "IR/Access.h"

namespace vkcc {

Access Access::of(const CallInst &Call) {
  return {dyn_cast<GlobalVariable>(Call.getArgOperand(0)),
          Call.getArgOperand(1),
          Call.getArgOperand(2),
          Call.getArgOperand(3),
          constantOperand(Call, 4),
          constantOperand(Call, 5),
          constantOperand(Call, 6),
          constantOperand<Sharing>(Call, 7)};
}

CallInst *Access::call(IRBuilderBase &B, Builtin Which, Type *Result,
                       ArrayRef<Value *> Rest) const {
  const auto OrZero = [&](Value *V) { return V ? V : B.getInt32(0); };
  SmallVector<Value *, NumOperands + 2> Args{Variable ? Variable
                                                      : Constant::getNullValue(B.getPtrTy()),
                                             OrZero(Low),
                                             OrZero(High),
                                             OrZero(Index),
                                             B.getInt32(Stride),
                                             B.getInt32(Alignment),
                                             B.getInt32(SmallSize),
                                             B.getInt32(unsigned(Shared))};
  append_range(Args, Rest);
  CallInst *Call = callBuiltin(B, Which, Result, Args);
  // Two volatile loads of one place may differ, so neither replaces the other.
  if (Which == Builtin::Load && !isVolatile())
    Call->setOnlyReadsMemory();
  if (Which == Builtin::Load && isIn(Space::Constant))
    Call->setDoesNotAccessMemory();
  return Call;
}

GlobalVariable *descriptorView(Program &P, Function &Kernel, int Slot, Type *Element,
                               Sharing Shared) {
  abi::Kernel &Info = P.info(Kernel);
  int32_t &Binding = Slot == ReportSlot  ? Info.report_binding
                     : Slot == SpillSlot ? Info.arguments_binding
                                         : Info.pointers[Slot].binding;
  if (Binding == abi::no_binding) {
    int32_t Last = std::max(Info.report_binding, Info.arguments_binding);
    for (const abi::PointerSlot &Pointer : Info.pointers)
      Last = std::max(Last, Pointer.binding);
    Binding = Last + 1;
  }
  std::string Name;
  raw_string_ostream(Name) << Kernel.getName() << ".binding" << Binding << '.' << *Element << '.'
                           << unsigned(Shared);
  if (GlobalVariable *View = P.M.getNamedGlobal(Name))
    return View;
  return createVariable(P.M, ArrayType::get(Element, 0), Space::Descriptor, Name, Binding);
}

} // namespace vkcc
