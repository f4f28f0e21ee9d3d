// A parsed file, as the front end's parts share it.
#pragma once

#include "Frontend/Source.h"

#include "clang/AST/ASTContext.h"
#include "clang/AST/Attr.h"
#include "clang/AST/DeclCXX.h"

namespace clang {
class CompilerInstance;
class Sema;
} // namespace clang

namespace vkcc {

class HostErrors;

struct KernelSource {
  std::string Name;
  const clang::FunctionDecl *Definition = nullptr;
};

struct Unit {
  clang::ASTContext &AST;
  const SourceOptions &Options;
  /// Null unless the file is CUDA.
  HostErrors *Errors = nullptr;
  /// The functions and variables that any code uses.
  SetVector<clang::Decl *> Used;
  /// The functions and variables that are defined outside functions, template instances included.
  SetVector<clang::DeclaratorDecl *> Definitions;
  /// The definitions that other files may use.
  SetVector<const clang::DeclaratorDecl *> Exports;
  /// In the order of `Reflection.kernels`.
  std::vector<KernelSource> Kernels;
  abi::Reflection Reflection;
  /// The C++ type of each entry of `Reflection.types`.
  std::vector<clang::QualType> Types;
  /// The functions whose bodies the first translation generated.
  SetVector<const clang::FunctionDecl *> Generated;
  /// Indices in `Reflection.variables` or `Reflection.constants`, by canonical declaration.
  DenseMap<const clang::VarDecl *, uint32_t> Variables{};

  void error(clang::SourceLocation Where, const Twine &Message) const;
  void note(clang::SourceLocation Where, const Twine &Message) const;
  bool failed() const;
};

/// How names appear in the reflection and in messages.
clang::PrintingPolicy naming(const clang::ASTContext &AST);

/// The attribute `annotate(Name, ...)` of `D`, or null.
const clang::AnnotateAttr *annotation(const clang::Decl &D, StringRef Name);

/// Sets the name that `D` has in the IR.
void setLabel(clang::Decl &D, const Twine &Label);
/// Labels `extern __shared__` variables, and the functions that a header declares as refused.
void labelDeclarations(Unit &U);

/// Marks the constant that `--instantiate` appends; the kernel's name follows the prefix.
constexpr StringLiteral InstancePrefix = "__vkcc_instance_";
/// The file that those constants seem to be in.
constexpr StringLiteral InstanceFile = "<--instantiate>";

/// Fills in `U.Kernels` and their reflection.
void findKernels(Unit &U);

/// Fills in `U.Exports`.
void findExports(Unit &U);

/// The name that a linker knows a kernel or a variable by, and that both sides of a program agree
/// on.
std::string symbolOf(const clang::NamedDecl &D, StringRef UnitId);

/// The index in `U.Reflection.types` of the parameter's type, after checking that it suits a
/// kernel.
uint32_t reflectParameter(Unit &U, const clang::ParmVarDecl &Parameter);

struct Reflected {
  uint32_t Index;
  /// Why the type means nothing on a device. If there is a reason, nothing was reflected.
  std::string Problem;
};
Reflected reflectType(Unit &U, clang::QualType Ty);

/// Gives the types of the kernels' parameters their roles.
void findRoles(Unit &U, clang::Sema &Sema);

/// Marking changes the syntax tree, and needs `U.Generated`, so the plain translation comes first.
std::optional<Translation> generate(Unit &U, clang::CompilerInstance &Compiler,
                                    LLVMContext &Context, bool Marked);

} // namespace vkcc
