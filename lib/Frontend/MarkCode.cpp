// Finishes the marks in the IR that clang generated. It relies on the names of clang's values.
#include "Frontend/Marking.h"

#include "IR/Rewrite.h"

#include "clang/CodeGen/ModuleBuilder.h"
#include "llvm/Support/SaveAndRestore.h"

namespace vkcc {
namespace {

/// The fixed-point type that stands for the unsigned ones in aliasing metadata.
constexpr StringLiteral UnsignedAlias = "_Accum";

/// `Marked - q` is a subtraction of two addresses, and a division.
void markDifference(IRBuilderBase &B, CallInst &Marked, const Shape &Element) {
  auto *Bytes = cast<Instruction>(Marked.user_back()->user_back());
  Value *Other = cast<Operator>(Bytes->getOperand(1))->getOperand(0);
  if (Bytes->use_empty())
    return;
  auto *Count = cast<Instruction>(Bytes->user_back());
  B.SetInsertPoint(Count);
  replaceAndErase(*Count, callBuiltin(B, Builtin::MarkDifference, Count->getType(),
                                      {Marked.getArgOperand(0), Other, B.getInt32(Element.Index)}));
}

void adoptPlanted(CallInst &Call, const PlantedMark &Mark) {
  IRBuilder<> B(&Call);
  Value *Marked = Call.getArgOperand(0);
  SmallVector<Value *, 3> Operands{Marked, B.getInt32(Mark.Is->Index)};
  if (Mark.To)
    Operands.push_back(B.getInt32(Mark.To->Index));
  if (Mark.Which == Builtin::MarkObject)
    Marked = markObject(B, Marked, *Mark.Is);
  else if (Mark.Which != Builtin::MarkDifference)
    Marked = callBuiltin(B, Mark.Which, Marked->getType(), Operands);
  else if (!isa<ConstantInt>(cast<User>(Call.user_back()->user_back())->getOperand(1)))
    markDifference(B, Call, *Mark.Is);
  replaceAndErase(Call, Marked);
}

void markAccess(Instruction &I) {
  const MDNode *Alias = I.getMetadata(LLVMContext::MD_tbaa);
  if (!Alias || !getLoadStoreType(&I)->isIntegerTy(64))
    return;
  const StringRef Name =
      cast<MDString>(cast<MDNode>(Alias->getOperand(1))->getOperand(0))->getString();
  if (Name == UnsignedAlias || Name.starts_with("long"))
    tag(I, Name == UnsignedAlias ? UnsignedMetadata : SignedMetadata);
  I.setMetadata(LLVMContext::MD_tbaa, nullptr);
}

bool isExact(const Value &V) {
  return any_of(
      std::array{"bf.", "memptr.nonvirtualfn", "vbase.offset", "offset.to.top", "sub.ptr."},
      [&](StringRef Prefix) { return V.getName().starts_with(Prefix); });
}

/// Constructors and implicit copies reach objects through these with no expression to mark.
void markImplicitObjects(Function &F, const clang::FunctionDecl &Source, TypeShapes &Types) {
  const auto *Method = dyn_cast<clang::CXXMethodDecl>(&Source);
  IRBuilder<> B(&*F.getEntryBlock().getFirstNonPHIOrDbgOrAlloca());
  for (Argument &Pointer : F.args()) {
    const bool IsThis = Method && Pointer.getName() == "this" && !F.getName().starts_with("_ZT");
    if (!IsThis && !Pointer.hasStructRetAttr())
      continue;
    const Shape &Is =
        Types.of(IsThis ? Method->getFunctionObjectParameterType() : Source.getReturnType());
    if (!Is.Holds || Pointer.use_empty())
      continue;
    auto *Marked = cast<CallInst>(markObject(B, &Pointer, Is));
    Pointer.replaceAllUsesWith(Marked);
    Marked->setArgOperand(0, &Pointer);
  }
}

/// Whether `Pointer`, or a part of what it points to, is cast, stepped from, or kept as a pointer.
bool isRepurposed(const Value *Pointer) {
  return any_of(Pointer->uses(), [](const Use &U) {
    if (const auto *GEP = dyn_cast<GetElementPtrInst>(U.getUser()))
      return GEP->getNumIndices() == 1 || isRepurposed(GEP);
    if (isa<StoreInst>(U.getUser()))
      return U.getOperandNo() == 0;
    const auto *Call = dyn_cast<CallInst>(U.getUser());
    if (!Call || isa<IntrinsicInst>(Call))
      return isa<PHINode, SelectInst>(U.getUser());
    // A reference is to the member alone.
    return builtinOf(Call) != Builtin::MarkObject &&
           Call->getParamDereferenceableBytes(U.getOperandNo()) == 0;
  });
}

/// The step to a first member will be folded away, and with it the record's type.
void markFirstMembers(Function &F, Shapes &Table) {
  for (GetElementPtrInst *GEP : collect<GetElementPtrInst>(F)) {
    if (!GEP->getSourceElementType()->isStructTy() || !GEP->hasAllZeroIndices())
      continue;
    const Shape &Record = Table.of(GEP->getSourceElementType(), F.getDataLayout());
    if (IRBuilder<> B(GEP); Record.Holds && !Record.RunOf && isRepurposed(GEP))
      GEP->setOperand(0, markObject(B, GEP->getPointerOperand(), Record));
  }
}

void markUnsignedOperands(Function &Callee) {
  for (User *U : Callee.users())
    if (auto *Call = dyn_cast<CallInst>(U))
      for (Use &Operand : Call->args())
        if (IRBuilder<> B(Call); Operand->getType()->isIntegerTy(64))
          Operand = callBuiltin(B, Builtin::MarkUnsigned, Operand->getType(), {Operand});
}

} // namespace

// clang describes an unsigned type by the signed one, and remembers the answer. So it is asked
// once, for the parameters of an empty function, while the signed types are something else.
void separateSigns(clang::ASTContext &AST, clang::CodeGenerator &Clang) {
  clang::FunctionDecl *Asker =
      declareFunction(AST, AST.VoidTy, {AST.UnsignedLongTy, AST.UnsignedLongLongTy}, {});
  Asker->setBody(clang::CompoundStmt::Create(AST, {}, {}, {}, {}));
  Asker->addAttr(clang::NoDebugAttr::CreateImplicit(AST));
  const SaveAndRestore Long(AST.LongTy, AST.AccumTy);
  const SaveAndRestore LongLong(AST.LongLongTy, AST.AccumTy);
  Clang.HandleTopLevelDecl(clang::DeclGroupRef(Asker));
}

void markCode(clang::CodeGenerator &Clang, TypeShapes &Types, ArrayRef<PlantedMark> Planted) {
  Module &M = *Clang.GetModule();
  Types.nameRecords(Clang);
  for (GlobalVariable &Global : M.globals())
    if (const auto *Variable =
            dyn_cast_or_null<clang::VarDecl>(Clang.GetDeclForMangledName(Global.getName())))
      Global.addAttribute(ShapeAttribute, utostr(Types.of(Variable->getType()).Index));

  for (Function &F : M) {
    StringRef Name = F.getName().ltrim('\1');
    const auto *Source = dyn_cast_or_null<clang::FunctionDecl>(Clang.GetDeclForMangledName(Name));
    if (size_t Index = 0; Name.consume_front(PlantedPrefix) && to_integer(Name, Index))
      for (User *Call : make_early_inc_range(F.users()))
        adoptPlanted(*cast<CallInst>(Call), Planted[Index]);
    else if (Source && !F.isDeclaration())
      markImplicitObjects(F, *Source, Types);
    else if (Source && Source->getIdentifier() && Source->getName().starts_with("__vkcc_") &&
             Source->getReturnType()->isUnsignedIntegerType())
      markUnsignedOperands(F);
  }
  for (Function &F : M) {
    markFirstMembers(F, Types.Table);
    markVariables(F, Types.Table);
    for (Instruction &I : instructions(F)) {
      const auto *Store = dyn_cast<StoreInst>(&I);
      if (isExact(I) || (Store && Store->getValueOperand()->getName().starts_with("bf.set")))
        tag(I, ExactMetadata);
      // clang takes the virtual table for an array of longs here.
      if (isa<LoadInst>(I) && I.getName().starts_with("offset.to.top")) {
        auto *Entry = cast<GetElementPtrInst>(I.getOperand(0));
        Entry->setSourceElementType(Entry->getType());
        Entry->setResultElementType(Entry->getType());
      }
      if (Store || isa<LoadInst>(I))
        markAccess(I);
    }
  }
}

} // namespace vkcc
