// Runs clang's code generator over what the kernels reach.
#include "Frontend/EntryPoints.h"
#include "Frontend/Linkage.h"
#include "Frontend/Marking.h"
#include "Frontend/Variables.h"

#include "IR/Rewrite.h"

#include "clang/AST/GlobalDecl.h"
#include "clang/Basic/Builtins.h"
#include "clang/Basic/SourceManager.h"
#include "clang/Basic/TargetInfo.h"
#include "clang/CodeGen/CodeGenABITypes.h"
#include "clang/CodeGen/ModuleBuilder.h"
#include "clang/Frontend/CompilerInstance.h"

namespace vkcc {
namespace {

bool isShared(const clang::VarDecl &Variable) { return annotation(Variable, "vkcc.shared"); }

bool mayBeConstant(const clang::VarDecl &Variable) {
  const clang::ASTContext &AST = Variable.getASTContext();
  const clang::QualType Ty = Variable.getType();
  return (Ty->isReferenceType() || Ty.isConstant(AST)) && Variable.getInit() &&
         !isShared(Variable) && Variable.getTLSKind() == clang::VarDecl::TLS_None &&
         !Variable.needsDestruction(AST) &&
         (Variable.hasConstantInitialization() || !Variable.getInit()->HasSideEffects(AST));
}

/// clang generates an inline definition only once something uses it, so all but the exported ones
/// become inline. Returns whether `D` is one that a kernel could use.
bool makeLazy(clang::DeclaratorDecl &D, bool Exported) {
  D.dropAttrs<clang::UsedAttr, clang::ConstructorAttr, clang::DestructorAttr>();
  for (clang::Decl *Each : D.redecls())
    Each->dropAttr<clang::CUDAGlobalAttr>();
  const auto Demote = [&](auto &Definition) {
    if (Exported)
      return true;
    Definition.setImplicitlyInline();
    if (Definition.getTemplateSpecializationKind() == clang::TSK_ExplicitInstantiationDefinition)
      Definition.setTemplateSpecializationKind(clang::TSK_ImplicitInstantiation);
    return true;
  };
  if (auto *Variable = dyn_cast<clang::VarDecl>(&D))
    return (isDeviceVariable(*Variable) ? isAddressTable(*Variable) : mayBeConstant(*Variable)) &&
           Demote(*Variable);
  auto &Function = cast<clang::FunctionDecl>(D);
  return Function.hasAttr<clang::AliasAttr>() || (Function.doesThisDeclarationHaveABody() &&
                                                  !Function.isMultiVersion() && Demote(Function));
}

/// Makes the host processor's builtins undefined functions, which are refused with their callers.
void demoteTargetBuiltins(clang::ASTContext &AST) {
  for (clang::Decl *D : AST.getTranslationUnitDecl()->decls())
    if (const auto *Group = dyn_cast<clang::LinkageSpecDecl>(D))
      for (clang::Decl *Member : Group->decls())
        if (const auto *Which = Member->getAttr<clang::BuiltinAttr>();
            Which && AST.BuiltinInfo.isTSBuiltin(Which->getID()))
          for (clang::Decl *Each : Member->redecls())
            Each->dropAttr<clang::BuiltinAttr>();
}

class Generator {
public:
  Generator(Unit &U, clang::CompilerInstance &Compiler, LLVMContext &Context)
      : U(U), Clang(clang::CreateLLVMCodeGen(Compiler, mainFile(), Context)) {
    // For the part of clang that generates launches. A kernel that reaches one is refused.
    Compiler.getLangOpts().CUDA = U.Options.Cuda;
    Clang->Initialize(U.AST);
    Compiler.getLangOpts().CUDA = false;
  }

  std::optional<Translation> runPlain() {
    if (!generateCode())
      return std::nullopt;
    for (const Function &F : module())
      if (const clang::FunctionDecl *Definition = definitionOf(F))
        U.Generated.insert(Definition);
    return finish(nullptr);
  }

  std::optional<Translation> runMarked() {
    const auto Table = std::make_shared<Shapes>();
    TypeShapes Types(U.AST, *Table);
    const std::vector<PlantedMark> Planted = markSyntax(U, Types);
    separateSigns(U.AST, *Clang);
    if (!generateCode())
      return std::nullopt;
    for (const auto [Ty, Info] : zip(U.Types, U.Reflection.types))
      Table->Reflected.push_back(Ty.isNull() ? &Table->add({.Size = Info.size}) : &Types.of(Ty));
    markCode(*Clang, Types, Planted);
    return finish(Table);
  }

private:
  StringRef mainFile() const {
    const clang::SourceManager &Files = U.AST.getSourceManager();
    return Files.getFilename(Files.getLocForStartOfFile(Files.getMainFileID()));
  }
  Module &module() { return *Clang->GetModule(); }
  Type *memoryType(clang::QualType Ty) {
    return clang::CodeGen::convertTypeForMemory(Clang->CGM(), Ty);
  }
  const clang::FunctionDecl *definitionOf(const Function &F) {
    const clang::Decl *D = F.isDeclaration() ? nullptr : Clang->GetDeclForMangledName(F.getName());
    return isa_and_nonnull<clang::FunctionDecl>(D) ? cast<clang::FunctionDecl>(D)->getDefinition()
                                                   : nullptr;
  }

  bool generateCode() {
    for (clang::DeclaratorDecl *D : U.Definitions)
      if (makeLazy(*D, U.Exports.contains(D)))
        Clang->HandleTopLevelDecl(clang::DeclGroupRef(D));
    // Other files expect a class's table where its first virtual function is.
    for (const clang::DeclaratorDecl *D : U.Exports)
      if (const auto *Method = dyn_cast<clang::CXXMethodDecl>(D);
          Method && Method->isVirtual() &&
          declaresSameEntity(U.AST.getCurrentKeyFunction(Method->getParent()), Method))
        Clang->HandleVTable(const_cast<clang::CXXRecordDecl *>(Method->getParent()));
    for (const KernelSource &Kernel : U.Kernels)
      Clang->GetAddrOfGlobal(clang::GlobalDecl(Kernel.Definition), /*isForDefinition=*/false);
    for (const clang::DeclaratorDecl *D : U.Definitions)
      if (const auto *Variable = dyn_cast<clang::VarDecl>(D);
          Variable && startsWithFunctions(U, *Variable))
        Clang->GetAddrOfGlobal(clang::GlobalDecl(Variable), /*isForDefinition=*/false);
    Clang->HandleTranslationUnit(U.AST);
    if (!U.failed())
      adoptDeclarations();
    return !U.failed();
  }

  std::optional<Translation> finish(const std::shared_ptr<Shapes> &Marked) {
    addEntryPoints(Marked.get());
    if (U.failed())
      return std::nullopt;
    Translation Result{Clang->ReleaseModule(), U.Reflection, Marked, definitionsOf(U)};
    detachFromHost(*Result.M);
    if (!U.Options.Linkable)
      closeModule(*Result.M);
    return Result;
  }

  /// Carries over what only the declarations say.
  void adoptDeclarations() {
    for (const Function &F : module())
      if (const DISubprogram *Scope = F.getSubprogram())
        if (const clang::Decl *D = Clang->GetDeclForMangledName(F.getName());
            D && D->getBody() &&
            U.AST.getSourceManager().isInSystemHeader(D->getBody()->getBeginLoc()))
          markSystemFile(module(), Scope->getFile());

    for (GlobalVariable &Global : module().globals()) {
      const auto *Variable =
          dyn_cast_or_null<clang::VarDecl>(Clang->GetDeclForMangledName(Global.getName()));
      if (!Variable)
        continue;
      if (!isShared(*Variable)) {
        adoptVariable(U, *Variable, Global, [&] { return memoryType(Variable->getType()); });
        continue;
      }
      if (hasWrittenInitializer(*Variable))
        U.error(Variable->getLocation(), "a shared variable starts with no value; assign to it in "
                                         "one invocation, then call vkcc::barrier()");
      if (U.Options.Linkable && Global.hasLocalLinkage())
        Global.addAttribute(PrivateAttribute);
      makeDeclaration(Global, memoryType(Variable->getType()));
      setSpace(Global, Space::Shared);
    }
  }

  void addEntryPoints(const Shapes *Marked) {
    SmallVector<Function *> Bodies;
    for (const KernelSource &Kernel : U.Kernels)
      Bodies.push_back(
          module().getFunction(Clang->GetMangledName(clang::GlobalDecl(Kernel.Definition))));
    for (const auto [Kernel, Body, Info] : zip(U.Kernels, Bodies, U.Reflection.kernels)) {
      SmallVector<ParameterType> Parameters;
      for (const abi::Parameter &Parameter : Info.parameters)
        Parameters.push_back({memoryType(U.Types[Parameter.type]),
                              U.AST.getTypeAlignInChars(U.Types[Parameter.type]).getAsAlign(),
                              Marked ? Marked->Reflected[Parameter.type] : nullptr});
      if (!addEntryPoint(*Body, Info, Parameters))
        U.error(Kernel.Definition->getLocation(),
                "kernel '" + Kernel.Name +
                    "' has the name of a library function that this file calls; rename it, or "
                    "put it in a namespace");
    }
  }

  Unit &U;
  std::unique_ptr<clang::CodeGenerator> Clang;
};

} // namespace

std::optional<Translation> generate(Unit &U, clang::CompilerInstance &Compiler,
                                    LLVMContext &Context, bool Marked) {
  if (U.Kernels.empty() && !U.Options.Linkable && !U.Options.InProgram) {
    const clang::SourceManager &Files = U.AST.getSourceManager();
    U.error(Files.getLocForStartOfFile(Files.getMainFileID()),
            "this file defines no kernel; mark a function with VKCC_KERNEL, or make one from a "
            "template with --instantiate");
    return std::nullopt;
  }
  if (!Marked) {
    findRoles(U, Compiler.getSema());
    findVariables(U);
    if (U.failed())
      return std::nullopt;
  }
  // The layout of types is settled. An unknown architecture only changes the calling convention, to
  // one that does not pack structs into registers, which would hide the types of their fields.
  const_cast<Triple &>(U.AST.getTargetInfo().getTriple()).setArch(Triple::UnknownArch);
  demoteTargetBuiltins(U.AST);
  if (!Marked)
    return Generator(U, Compiler, Context).runPlain();

  // Marking reads the aliasing metadata, even where the optimiser must not.
  const bool Relaxed = Compiler.getCodeGenOpts().RelaxedAliasing;
  Compiler.getCodeGenOpts().RelaxedAliasing = false;
  std::optional<Translation> Result = Generator(U, Compiler, Context).runMarked();
  if (Result && Relaxed)
    for (Function &F : *Result->M)
      for (Instruction &I : instructions(F)) {
        I.setMetadata(LLVMContext::MD_tbaa, nullptr);
        I.setMetadata(LLVMContext::MD_tbaa_struct, nullptr);
      }
  return Result;
}

} // namespace vkcc
