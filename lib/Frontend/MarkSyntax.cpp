// Plants the marks that depend on what the source says.
#include "Frontend/Marking.h"

#include "clang/AST/ExprCXX.h"

namespace vkcc {
namespace {

using clang::Expr;
using clang::QualType;
using clang::Stmt;

/// The type of the object that `E` is, or points to.
QualType objectType(const Expr &E) {
  return E.isGLValue() ? E.getType() : E.getType()->getPointeeType();
}

bool isReinterpretation(const clang::CastExpr &Cast) {
  switch (Cast.getCastKind()) {
  case clang::CK_BitCast:
    return Cast.getType()->isPointerType();
  case clang::CK_LValueBitCast:
  case clang::CK_LValueToRValueBitCast:
  case clang::CK_PointerToIntegral:
  case clang::CK_IntegralToPointer:
    return true;
  default:
    return false;
  }
}

bool copiesBytes(const clang::Decl *Callee) {
  const auto *Method = dyn_cast_or_null<clang::CXXMethodDecl>(Callee);
  const auto *Constructor = dyn_cast_or_null<clang::CXXConstructorDecl>(Callee);
  return Method && (Method->isTrivial() || Method->getParent()->isUnion()) &&
         (Constructor ? Constructor->isCopyOrMoveConstructor()
                      : Method->isCopyAssignmentOperator() || Method->isMoveAssignmentOperator());
}

Expr *unlistedChild(Stmt &S) {
  if (auto *Argument = dyn_cast<clang::CXXDefaultArgExpr>(&S))
    return Argument->getExpr();
  if (auto *Initializer = dyn_cast<clang::CXXDefaultInitExpr>(&S))
    return Initializer->getExpr();
  if (auto *Opaque = dyn_cast<clang::OpaqueValueExpr>(&S))
    return Opaque->getSourceExpr();
  if (auto *List = dyn_cast<clang::InitListExpr>(&S))
    return List->getArrayFiller();
  if (auto *List = dyn_cast<clang::CXXParenListInitExpr>(&S))
    return List->getArrayFiller();
  return nullptr;
}

class Marker {
public:
  Marker(clang::ASTContext &AST, TypeShapes &Types) : AST(AST), Types(Types) {}

  void mark(const clang::FunctionDecl &Function) {
    MovesBytes = annotation(Function, "vkcc.moves_bytes");
    if (const auto *Constructor = dyn_cast<clang::CXXConstructorDecl>(&Function))
      for (const clang::CXXCtorInitializer *Initializer : Constructor->inits())
        visit(Initializer->getInit());
    visit(Function.getBody());
  }

  std::vector<PlantedMark> Planted;

private:
  void visit(Stmt *S) {
    if (!S || isa<clang::ConstantExpr>(S) || !Seen.insert(S).second)
      return;
    if (auto *Declaration = dyn_cast<clang::DeclStmt>(S))
      return visitVariables(*Declaration);
    if (auto *Lambda = dyn_cast<clang::LambdaExpr>(S)) {
      for (Expr *Capture : Lambda->capture_inits())
        visit(Capture);
      return;
    }
    for (Stmt *&Child : S->children()) {
      visit(Child);
      if (auto *Name = dyn_cast_or_null<clang::DeclRefExpr>(Child); Name && Name->isGLValue())
        if (const Shape *Hidden = castInConstant(*Name))
          Child = plant(Name, {Builtin::MarkPun, Hidden, nullptr}, /*Foldable=*/false);
    }
    visit(unlistedChild(*S));
    if (auto *E = dyn_cast<Expr>(S))
      markOperand(*E);
  }

  void visitVariables(clang::DeclStmt &Declaration) {
    for (clang::Decl *D : Declaration.decls()) {
      if (auto *Variable = dyn_cast<clang::VarDecl>(D); Variable && Variable->hasLocalStorage())
        visit(Variable->getInit());
      if (const auto *Decomposition = dyn_cast<clang::DecompositionDecl>(D))
        for (const clang::BindingDecl *Binding : Decomposition->flat_bindings())
          if (clang::VarDecl *Holder = Binding->getHoldingVar())
            visit(Holder->getInit());
    }
  }

  /// The objects that the initializer of a constant points to as another type. It has no code to
  /// hold a mark.
  const Shape *castInConstant(const clang::DeclRefExpr &Name) {
    const auto *Variable = dyn_cast<clang::VarDecl>(Name.getDecl());
    if (!Variable || !Variable->getAnyInitializer() || Variable->getType()->isArithmeticType() ||
        !(Variable->hasGlobalStorage() ||
          (Variable->getEvaluatedValue() && Variable->getEvaluatedValue()->hasValue())))
      return nullptr;
    if (const auto [Known, New] = CastsInConstants.try_emplace(Variable); !New)
      return Known->second;
    const Shape *Found = castIn(Variable->getAnyInitializer());
    return CastsInConstants[Variable] = Found;
  }

  const Shape *castIn(const Stmt *S) {
    if (const auto *Name = dyn_cast<clang::DeclRefExpr>(S))
      return castInConstant(*Name);
    if (const auto *Cast = dyn_cast<clang::CastExpr>(S);
        Cast && isReinterpretation(*Cast) && Cast->getCastKind() != clang::CK_LValueToRValueBitCast)
      if (const auto [From, To] = shapesOf(*Cast);
          (From->Holds || To->Holds) && !(From->RunOf && From->RunOf == To->RunOf))
        return From->Holds ? From : To;
    for (const Stmt *Child : S->children())
      if (const Shape *Found = Child ? castIn(Child) : nullptr)
        return Found;
    return nullptr;
  }

  /// An address in an integer is a view of bytes.
  std::pair<const Shape *, const Shape *> shapesOf(const clang::CastExpr &Cast) {
    const clang::CastKind Kind = Cast.getCastKind();
    return {&Types.of(Kind == clang::CK_IntegralToPointer ? AST.CharTy
                                                          : objectType(*Cast.getSubExpr())),
            &Types.of(Kind == clang::CK_PointerToIntegral       ? AST.CharTy
                      : Kind == clang::CK_LValueToRValueBitCast ? Cast.getType()
                                                                : objectType(Cast))};
  }

  void markOperand(Expr &E) {
    if (auto *Cast = dyn_cast<clang::CastExpr>(&E)) {
      markCast(*Cast);
    } else if (auto *Member = dyn_cast<clang::MemberExpr>(&E)) {
      markMember(*Member);
    } else if (auto *Operation = dyn_cast<clang::BinaryOperator>(&E)) {
      if (Operation->getOpcode() == clang::BO_Sub &&
          Operation->getRHS()->getType()->isPointerType())
        Operation->setLHS(plantIfWide(Operation->getLHS(), Builtin::MarkDifference));
    } else if (auto *Construct = dyn_cast<clang::CXXConstructExpr>(&E)) {
      if (copiesBytes(Construct->getConstructor()) && !Construct->isElidable())
        Construct->setArg(0, plantIfWide(Construct->getArg(0), Builtin::MarkObject));
    } else if (auto *Call = dyn_cast<clang::CallExpr>(&E)) {
      if (const unsigned Last = Call->getNumArgs() - 1; copiesBytes(Call->getCalleeDecl()))
        Call->setArg(Last, plantIfWide(Call->getArg(Last), Builtin::MarkObject));
    } else if (auto *New = dyn_cast<clang::CXXNewExpr>(&E)) {
      if (New->getOperatorNew()->isReservedGlobalPlacementOperator()) {
        Expr *&Place = New->getPlacementArgs()[0];
        Place = plant(
            Place, {Builtin::MarkCast, &Types.of(AST.VoidTy), &Types.of(New->getAllocatedType())});
      }
    } else if (auto *Atomic = dyn_cast<clang::AtomicExpr>(&E)) {
      markAtomic(*Atomic);
    }
  }

  /// clang does every atomic operation on integers.
  void markAtomic(clang::AtomicExpr &Atomic) {
    const Shape &Target = Types.of(objectType(*Atomic.getPtr()));
    if (Target.isNumber()) {
      for (Expr *&Operand : MutableArrayRef(Atomic.getSubExprs(), Atomic.getNumSubExprs()))
        if (Operand->getType()->isPointerType())
          Operand = plantIfWide(Operand, Builtin::MarkObject);
    } else if (Target.Size == 8 || Target.Holds) {
      Atomic.getSubExprs()[0] =
          plant(Atomic.getPtr(), {Builtin::MarkCast, &Target, &Types.of(AST.LongTy)});
    }
  }

  void markCast(clang::CastExpr &Cast) {
    Expr *Operand = Cast.getSubExpr();
    const clang::CastKind Kind = Cast.getCastKind();
    // Aliasing metadata does not give the signedness of these.
    if (Kind == clang::CK_LValueToRValue && Operand->getType()->isVectorType() &&
        Operand->isOrdinaryOrBitFieldObject() && Types.of(Operand->getType()).Holds == Int64)
      return Cast.setSubExpr(plantIfWide(Operand, Builtin::MarkObject));
    if (!isReinterpretation(Cast) || Operand->getType()->isNullPtrType() ||
        !Operand->isOrdinaryOrBitFieldObject())
      return;
    if (MovesBytes)
      return Cast.setSubExpr(plantIfWide(Operand, Builtin::MarkObject));
    const auto [From, To] = shapesOf(Cast);
    if (Kind == clang::CK_IntegralToPointer) {
      if (To->Holds && !Operand->isEvaluatable(AST))
        Cast.setSubExpr(plant(Operand, {Builtin::MarkPun, To, nullptr}));
    } else if (From != To) {
      if (Kind == clang::CK_LValueToRValueBitCast && (From->Holds & To->Holds) != To->Holds)
        Operand = plant(Operand, {Builtin::MarkPun, To, nullptr});
      Cast.setSubExpr(plant(Operand, {Builtin::MarkCast, From, To}));
    }
  }

  void markMember(clang::MemberExpr &Member) {
    const auto *Field = dyn_cast<clang::FieldDecl>(Member.getMemberDecl());
    if (!Field)
      return;
    const clang::RecordDecl &Parent = *Field->getParent();
    if (Field->isBitField() && Field->getBitWidthValue() >= 64 &&
        AST.getTypeSize(Field->getType()) == 64)
      return Member.setBase(
          plant(Member.getBase(), {Builtin::MarkPun, &Types.of(Field->getType()), nullptr}));
    if (!Parent.isUnion() || !(Member.isArrow() || Member.getBase()->isGLValue()))
      return;
    // The standard library reads only the member that it wrote.
    const bool Puns = Types.of(objectType(*Member.getBase())).Is == Shape::Kind::Union &&
                      !isInStandardLibrary(Parent);
    Member.setBase(plantIfWide(Member.getBase(), Puns ? Builtin::MarkPun : Builtin::MarkObject));
  }

  static bool isInStandardLibrary(const clang::DeclContext &Inner) {
    return Inner.isStdNamespace() || (Inner.getParent() && isInStandardLibrary(*Inner.getParent()));
  }

  /// Whether `E`, an object or a pointer, lies in a packed record.
  bool mayBeMisaligned(const Expr &Written) const {
    const Expr *E = Written.IgnoreParens();
    if (const auto *Member = dyn_cast<clang::MemberExpr>(E)) {
      const auto *Field = dyn_cast<clang::FieldDecl>(Member->getMemberDecl());
      return Field && !Field->getType()->isReferenceType() &&
             (Field->hasAttr<clang::PackedAttr>() ||
              Field->getParent()->hasAttr<clang::PackedAttr>() ||
              Field->getParent()->hasAttr<clang::MaxFieldAlignmentAttr>() ||
              mayBeMisaligned(*Member->getBase()));
    }
    if (const auto *Element = dyn_cast<clang::ArraySubscriptExpr>(E))
      return mayBeMisaligned(*Element->getBase());
    if (const auto *Operation = dyn_cast<clang::UnaryOperator>(E))
      return mayBeMisaligned(*Operation->getSubExpr());
    if (const auto *Operation = dyn_cast<clang::BinaryOperator>(E))
      return mayBeMisaligned(*Operation->getLHS()) || mayBeMisaligned(*Operation->getRHS());
    if (const auto *Choice = dyn_cast<clang::ConditionalOperator>(E))
      return mayBeMisaligned(*Choice->getLHS()) || mayBeMisaligned(*Choice->getRHS());
    if (const auto *Cast = dyn_cast<clang::CastExpr>(E))
      return Cast->getCastKind() != clang::CK_LValueToRValue &&
             mayBeMisaligned(*Cast->getSubExpr());
    return MisalignedMarks.contains(E);
  }

  QualType unaligned(QualType Ty) const {
    auto *Name = clang::TypedefDecl::Create(AST, AST.getTranslationUnitDecl(), {}, {},
                                            &AST.Idents.get("__vkcc_unaligned"),
                                            AST.getTrivialTypeSourceInfo(Ty));
    Name->addAttr(clang::AlignedAttr::CreateImplicit(
        AST, true, clang::IntegerLiteral::Create(AST, APInt(32, 1), AST.IntTy, {})));
    return AST.getTypedefType(clang::ElaboratedTypeKeyword::None, std::nullopt, Name);
  }

  Expr *plantIfWide(Expr *E, Builtin Which) {
    const QualType Ty = objectType(*E);
    const Shape *Is = Ty.isNull() ? nullptr : &Types.of(Ty);
    return Is && Is->Holds ? plant(E, {Which, Is, nullptr}) : E;
  }

  /// Passes `E` through a new function. If `Foldable`, constant expressions remain constant.
  Expr *plant(Expr *E, const PlantedMark &Mark, bool Foldable = true) {
    const clang::SourceLocation Where = E->getExprLoc();
    QualType Ty = E->getType();
    const bool Misaligned = !objectType(*E).isNull() && mayBeMisaligned(*E);
    if (Misaligned)
      Ty = E->isGLValue() ? unaligned(Ty) : AST.getPointerType(unaligned(objectType(*E)));
    const QualType Passed = E->isLValue()   ? AST.getLValueReferenceType(Ty)
                            : E->isXValue() ? AST.getRValueReferenceType(Ty)
                                            : Ty;
    clang::FunctionDecl *Identity = declareFunction(AST, Passed, Passed, Where);
    Identity->addAttr(
        clang::AsmLabelAttr::CreateImplicit(AST, (PlantedPrefix + Twine(Planted.size())).str()));
    Planted.push_back(Mark);
    const auto Refer = [&](clang::ValueDecl *D) {
      return clang::DeclRefExpr::Create(AST, {}, {}, D, false, Where,
                                        D->getType().getNonReferenceType(), clang::VK_LValue);
    };
    const auto Convert = [&](Expr *Operand, QualType To, clang::CastKind How) {
      return clang::ImplicitCastExpr::Create(AST, To, How, Operand, nullptr, clang::VK_PRValue, {});
    };
    if (Foldable) {
      Expr *Result = Refer(Identity->getParamDecl(0));
      if (E->isPRValue())
        Result = Convert(Result, Ty, clang::CK_LValueToRValue);
      Stmt *Return = clang::ReturnStmt::Create(AST, Where, Result, nullptr);
      Identity->setBody(clang::CompoundStmt::Create(AST, Return, {}, Where, Where));
      Identity->setConstexprKind(clang::ConstexprSpecKind::Constexpr);
    }
    Expr *Callee = Convert(Refer(Identity), AST.getPointerType(Identity->getType()),
                           clang::CK_FunctionToPointerDecay);
    Expr *Call = clang::CallExpr::Create(AST, Callee, E, Ty, E->getValueKind(), Where, {});
    Seen.insert(Call);
    if (Misaligned)
      MisalignedMarks.insert(Call);
    return Call;
  }

  clang::ASTContext &AST;
  TypeShapes &Types;
  /// The function only carries objects as bytes, and puts them back together.
  bool MovesBytes = false;
  DenseSet<const Stmt *> Seen;
  DenseSet<const Expr *> MisalignedMarks;
  DenseMap<const clang::VarDecl *, const Shape *> CastsInConstants;
};

} // namespace

clang::FunctionDecl *declareFunction(clang::ASTContext &AST, QualType Result,
                                     ArrayRef<QualType> Parameters, clang::SourceLocation Where) {
  auto *Function = clang::FunctionDecl::Create(
      AST, AST.getTranslationUnitDecl(), Where, Where, &AST.Idents.get("__vkcc_planted"),
      AST.getFunctionType(Result, Parameters, {}), nullptr, clang::SC_Extern);
  SmallVector<clang::ParmVarDecl *> Declared;
  for (const auto [Index, Ty] : enumerate(Parameters)) {
    Declared.push_back(clang::ParmVarDecl::Create(AST, Function, Where, Where, nullptr, Ty, nullptr,
                                                  clang::SC_None, nullptr));
    Declared.back()->setScopeInfo(0, Index);
  }
  Function->setParams(Declared);
  return Function;
}

std::vector<PlantedMark> markSyntax(Unit &U, TypeShapes &Types) {
  Marker Marks(U.AST, Types);
  for (const clang::FunctionDecl *Function : U.Generated)
    Marks.mark(*Function);
  return std::move(Marks.Planted);
}

} // namespace vkcc
