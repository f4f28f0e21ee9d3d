#include "Driver/HeaderWriter.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/Support/xxhash.h"

#include <fmt/format.h>

#include <map>

namespace vkcc {
namespace {

using abi::TypeKind;

/// `--instantiate` can give a kernel any name.
constexpr StringLiteral Keywords =
    "alignas alignof and and_eq asm auto bitand bitor bool break case catch char char8_t char16_t "
    "char32_t class co_await co_return co_yield compl concept const const_cast consteval constexpr "
    "constinit continue decltype default delete do double dynamic_cast else enum explicit export "
    "extern false float for friend goto if inline int long mutable namespace new noexcept not "
    "not_eq nullptr operator or or_eq private protected public register reinterpret_cast requires "
    "return short signed sizeof static static_assert static_cast struct switch template this "
    "thread_local throw true try typedef typeid typename union unsigned using virtual void "
    "volatile wchar_t while xor xor_eq";

/// Turns `gemm<128, 8>` into `gemm_128_8`. Only a name from C++ source may keep other alphabets.
std::string identifier(StringRef Text, bool FromSource = true) {
  std::string Name;
  bool Gap = false;
  for (const char Letter : Text) {
    const bool Kept = isAlnum(Letter) || Letter == '_' || (FromSource && !isASCII(Letter));
    if (Kept && Gap && !Name.empty())
      Name += '_';
    if (Kept)
      Name += Letter;
    else if (FromSource && Letter == '-')
      Name += "_minus";
    Gap = !Kept;
  }
  if (Name.empty() || isDigit(Name.front()))
    return "_" + Name;
  return is_contained(split(Keywords, ' '), Name) ? Name + "_" : Name;
}

std::string unused(const std::string &Name, StringSet<> &Taken) {
  std::string Candidate = Name;
  for (unsigned Number = 2; !Taken.insert(Candidate).second; ++Number)
    Candidate = fmt::format("{}_{}", Name, Number);
  return Candidate;
}

/// Safe in a string literal, and in a comment.
std::string escaped(StringRef Text) {
  std::string Out;
  for (const unsigned char Letter : Text)
    Out += isPrint(Letter) && !StringRef("\"\\?").contains(Letter)
               ? std::string(1, Letter)
               : fmt::format("\\{:03o}", Letter);
  return Out;
}

/// The parts of `a::b<c::d>::e`.
SmallVector<StringRef> scopes(StringRef Name) {
  SmallVector<StringRef> Parts;
  size_t Start = 0;
  int Depth = 0;
  for (size_t At = 0; At < Name.size(); ++At) {
    Depth += (Name[At] == '<') - (Name[At] == '>');
    if (Depth == 0 && Name.substr(At).starts_with("::")) {
      Parts.push_back(Name.slice(Start, At));
      Start = At + 2;
    }
  }
  Parts.push_back(Name.substr(Start));
  return Parts;
}

std::string bareName(const abi::Type &Ty) { return scopes(Ty.name).back().split('<').first.str(); }

/// Describes the types of parameters, so that the host's compiler can compare its own with them.
/// The host's layout is the same in every variant.
class Layouts {
public:
  std::string describe(const abi::Reflection &In, uint32_t Index) {
    const abi::Type &Ty = In.types[Index];
    switch (Ty.kind) {
    case TypeKind::boolean:
      return "bool";
    case TypeKind::signed_integer:
    case TypeKind::unsigned_integer:
      if (Ty.size > 8)
        break;
      return fmt::format("::std::{}int{}_t", Ty.kind == TypeKind::signed_integer ? "" : "u",
                         Ty.size * 8);
    case TypeKind::floating:
    case TypeKind::bfloat:
      if (Ty.size == 2)
        break;
      return Ty.size == 4 ? "float" : "double";
    case TypeKind::pointer:
      return "::std::add_pointer_t<" + element(In, Ty) + ">";
    case TypeKind::array:
      return Ty.count == 0 ? "void"
                           : fmt::format("::std::type_identity_t<{}>[{}]", describe(In, Ty.element),
                                         Ty.count);
    case TypeKind::record:
      return record(In, Ty);
    case TypeKind::bytes:
      return fmt::format("::vkcc::detail::Opaque<{}>", Ty.size);
    }
    return fmt::format("::vkcc::detail::OtherNumber<{}>", Ty.size);
  }

  std::string element(const abi::Reflection &In, const abi::Type &Pointer) {
    const abi::Type &Ty = In.types[Pointer.element];
    return (Pointer.const_element ? "const " : "") +
           (Ty.kind == TypeKind::bytes && Ty.size == 1 ? "void" : describe(In, Pointer.element));
  }

  std::string text() const {
    if (Declarations.empty())
      return "";
    return "#pragma GCC diagnostic push\n#pragma GCC diagnostic ignored \"-Winvalid-offsetof\"\n" +
           Declarations + Definitions + "#pragma GCC diagnostic pop\n";
  }

private:
  struct Member {
    const abi::Field *Field;
    uint32_t Offset;
    bool Inherited;
  };

  std::string record(const abi::Reflection &In, const abi::Type &Ty) {
    const auto [Known, Added] = Names.try_emplace(&Ty);
    if (Added) {
      Known->second = unused(identifier(Ty.name) + "_layout", Taken);
      Declarations += fmt::format("struct {} : ::vkcc::detail::Record {{\n"
                                  "  template <class T, int Depth> static constexpr bool check();\n"
                                  "}};\n",
                                  Known->second);
      const std::string Body = checks(In, Ty);
      Definitions += fmt::format(
          "template <class T, int Depth> constexpr bool {}::check() {{\n{}  return true;\n}}\n",
          Known->second, Body);
    }
    return "vkcc_detail::" + Known->second;
  }

  std::string checks(const abi::Reflection &In, const abi::Type &Ty) {
    std::string Body =
        fmt::format("  static_assert(sizeof(T) == {0}, \"the kernel's '{1}' has {0} bytes\");\n"
                    "  [[maybe_unused]] constexpr bool alike = "
                    "::vkcc::detail::resembles<T, {2}, Depth>(\"{3}\");\n",
                    Ty.size, escaped(Ty.name), firstArgument(In, Ty), escaped(bareName(Ty)));
    std::map<StringRef, Member> Members;
    collect(In, Ty, 0, /*Inherited=*/false, Members);
    for (const auto &[Name, Found] : Members) {
      // An aggregate hides no field of its own, but standard libraries differ in their names.
      const bool MayHide = Found.Inherited || Name.starts_with("_");
      Body += fmt::format("  VKCC_DETAIL_FIELD({0}, {1}, alike{2},\n"
                          "    \"the kernel's '{3}' has '{4} {5}' at offset {1}\", {6});\n",
                          Name.str(), Found.Offset, MayHide ? "" : " && !::std::is_aggregate_v<T>",
                          escaped(Ty.name), escaped(In.types[Found.Field->type].name),
                          escaped(Name), describe(In, Found.Field->type));
    }
    return Body;
  }

  /// The fields that have a name and an address, with those of bases and of anonymous structs.
  static void collect(const abi::Reflection &In, const abi::Type &Ty, uint32_t Start,
                      bool Inherited, std::map<StringRef, Member> &Members) {
    StringSet<> Ambiguous;
    for (const abi::Field &Field : Ty.fields) {
      const abi::Type &Inner = In.types[Field.type];
      if (Inner.kind != TypeKind::record ||
          !(Field.name.empty() || Field.name == bareName(Inner))) {
        if (!Field.name.empty() && Inner.name != "bit-fields")
          Members[Field.name] = {&Field, Start + Field.offset, Inherited};
        else
          Members.erase(Field.name);
        continue;
      }
      std::map<StringRef, Member> OfBase;
      collect(In, Inner, Start + Field.offset, /*Inherited=*/true, OfBase);
      for (const auto &Entry : OfBase)
        if (Ambiguous.contains(Entry.first) || !Members.insert(Entry).second) {
          Ambiguous.insert(Entry.first);
          Members.erase(Entry.first);
        }
    }
  }

  /// Of a class template, if that is a type that the module describes.
  std::string firstArgument(const abi::Reflection &In, const abi::Type &Ty) {
    StringRef Arguments = scopes(Ty.name).back().split('<').second;
    Arguments.consume_front("const ");
    for (const auto [Index, Candidate] : enumerate(In.types))
      if (StringRef Rest = Arguments; Rest.consume_front(Candidate.name) &&
                                      (Rest.starts_with(",") || Rest.trim() == ">") &&
                                      Candidate.kind != TypeKind::bytes)
        return describe(In, Index);
    return "void";
  }

  std::map<const abi::Type *, std::string> Names;
  StringSet<> Taken;
  std::string Declarations;
  std::string Definitions;
};

std::string embed(StringRef Stem, ArrayRef<CompiledModule> Modules) {
  std::string Text;
  std::string List;
  for (const auto [Index, Variant] : enumerate(Modules)) {
    Text += fmt::format("inline constexpr ::std::uint32_t variant{}[] = {{", Index);
    for (const auto [Position, Word] : enumerate(Variant.Words))
      Text += fmt::format("{}{:#x},", Position % 9 == 0 ? "\n" : "", Word);
    Text += "\n};\n";
    List += fmt::format("\n    {{variant{0}, sizeof variant{0}, \"{1}\"}},", Index, escaped(Stem));
  }
  return Text + "inline constexpr ::vkcc_code variants[] = {" + List + "\n};\n";
}

/// The class of <vkcc/launcher.hpp> that takes an argument of this type.
std::string parameterClass(const abi::Reflection &In, uint32_t Index, Layouts &Types) {
  const abi::Type &Ty = In.types[Index];
  switch (Ty.role) {
  case abi::Role::local:
    return fmt::format("LocalParameter<{}>", Ty.count);
  case abi::Role::reduction:
    return fmt::format("ReductionParameter<{}, {}>", Types.element(In, Ty), !Ty.identity.empty());
  case abi::Role::view:
  case abi::Role::none:
    break;
  }
  if (Ty.kind == TypeKind::pointer || Ty.role == abi::Role::view)
    return "Pointer<" + Types.element(In, Ty) + ">";
  return "Value<" + Types.describe(In, Index) + ">";
}

std::string launcher(const abi::Reflection &In, const abi::Kernel &Kernel, Layouts &Types,
                     StringSet<> &Launchers) {
  StringSet<> Taken{"vkcc_detail", "embedded_module"};
  std::string Parameters;
  std::vector<std::string> Arguments;
  std::vector<std::string> Signature;
  for (const abi::Parameter &Parameter : Kernel.parameters) {
    if (!Parameter.in_source())
      continue;
    const abi::Type &Ty = In.types[Parameter.type];
    const std::string Name = unused(Parameter.name.empty() ? "unnamed" : Parameter.name, Taken);
    const bool IsPointer = Ty.kind == TypeKind::pointer;
    Parameters +=
        fmt::format(",\n    ::vkcc::{} {}", parameterClass(In, Parameter.type, Types), Name);
    Arguments.push_back(", " + Name + ".get()");
    Signature.push_back(Ty.name + (IsPointer ? "" : " ") + Parameter.name);
  }

  SmallVector<StringRef> Path = scopes(Kernel.name);
  const StringRef Last = Path.pop_back_val();
  std::string Scope;
  for (const StringRef Part : Path)
    Scope += identifier(Part) + "::";
  const std::string Name = unused(Scope + identifier(Last), Launchers).substr(Scope.size());
  const std::string Queue = unused("queue", Taken);
  const std::string Grid = unused("grid", Taken);
  std::string Text =
      fmt::format("/// Launches {0}({1}).\n"
                  "inline void {2}(const ::vkcc::Queue &{3}, const ::vkcc::Grid &{4}{5}) {{\n"
                  "  static const ::vkcc::Kernel {6} = embedded_module().kernel(\"{0}\");\n"
                  "  {6}({3}, {4}{7});\n"
                  "}}\n",
                  escaped(Kernel.name), escaped(join(Signature, ", ")), Name, Queue, Grid,
                  Parameters, unused("kernel", Taken), join(Arguments, ""));
  if (Scope.empty())
    return Text;
  return fmt::format("namespace {} {{\n{}}}\n", Scope.substr(0, Scope.size() - 2), Text);
}

} // namespace

std::string writeHeader(StringRef Stem, ArrayRef<CompiledModule> Modules) {
  Layouts Types;
  StringSet<> Seen;
  StringSet<> Taken{"vkcc_detail", "embedded_module"};
  std::string Launchers;
  // Templates come last, so that they never take another kernel's name.
  for (const bool Templates : {false, true})
    for (const CompiledModule &Variant : Modules)
      for (const abi::Kernel &Kernel : Variant.Reflection.kernels)
        if (is_contained(Kernel.name, '<') == Templates && Seen.insert(Kernel.name).second)
          Launchers += launcher(Variant.Reflection, Kernel, Types, Taken) + "\n";
  const std::string Code = embed(Stem, Modules);
  return fmt::format(R"(// Generated by vkcc. Do not edit.
#pragma once

#include <vkcc/launcher.hpp>

// NOLINTBEGIN
namespace {0} {{
// Keeps apart files of the same name, and builds of one file with other options.
inline namespace build_{1:016x} {{

namespace vkcc_detail {{
{2}{3}}} // namespace vkcc_detail

/// Every variant of the file's kernels, and the file's variables.
inline const ::vkcc::Module &embedded_module() {{
  static const ::vkcc::Module loaded(vkcc_detail::variants);
  return loaded;
}}

{4}}} // namespace build_{1:016x}
}} // namespace {0}
// NOLINTEND
)",
                     identifier((Stem + "_kernels").str(), /*FromSource=*/false), xxh3_64bits(Code),
                     Types.text(), Code, Launchers);
}

} // namespace vkcc
