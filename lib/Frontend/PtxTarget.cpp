#include "Frontend/PtxTarget.h"

#include "Support/LLVM.h"

#include "clang/Basic/Builtins.h"
#include "clang/Basic/TargetInfo.h"

namespace vkcc {
namespace {

/// clang's own targets are private to it, so this one copies the host's data and forwards to it.
class PtxTarget : public clang::TargetInfo {
public:
  explicit PtxTarget(clang::TargetInfo &Real) : TargetInfo(Real), Host(&Real) {
    NoAsmVariants = true; // Braces and bars are PTX's own.
  }

  /// nvcc takes `%laneid` for `%%laneid`.
  std::optional<std::string> handleAsmEscapedChar(char Next) const override {
    if (!isAlpha(Next) && Next != '_')
      return std::nullopt;
    return std::string{'%', Next};
  }

  bool validateAsmConstraint(const char *&Name, ConstraintInfo &Info) const override {
    if (!StringRef("chrlqfd").contains(*Name))
      return Host->validateAsmConstraint(Name, Info);
    Info.setAllowsRegister();
    return true;
  }

  void getTargetDefines(const clang::LangOptions &Language,
                        clang::MacroBuilder &Macros) const override {
    Host->getTargetDefines(Language, Macros);
  }
  SmallVector<clang::Builtin::InfosShard> getTargetBuiltins() const override {
    return Host->getTargetBuiltins();
  }
  BuiltinVaListKind getBuiltinVaListKind() const override { return Host->getBuiltinVaListKind(); }
  std::string_view getClobbers() const override { return Host->getClobbers(); }
  bool isValidGCCRegisterName(StringRef Name) const override {
    return Host->isValidGCCRegisterName(Name);
  }
  bool hasFeature(StringRef Name) const override { return Host->hasFeature(Name); }
  bool isValidFeatureName(StringRef Name) const override { return Host->isValidFeatureName(Name); }
  bool isValidCPUName(StringRef Name) const override { return Host->isValidCPUName(Name); }
  bool supportsCpuSupports() const override { return Host->supportsCpuSupports(); }
  bool supportsCpuInit() const override { return Host->supportsCpuInit(); }
  bool supportsCpuIs() const override { return Host->supportsCpuIs(); }
  bool validateCpuSupports(StringRef Name) const override {
    return Host->validateCpuSupports(Name);
  }
  bool validateCpuIs(StringRef Name) const override { return Host->validateCpuIs(Name); }
  bool hasInt128Type() const override { return Host->hasInt128Type(); }
  bool hasBitIntType() const override { return Host->hasBitIntType(); }
  size_t getMaxBitIntWidth() const override { return Host->getMaxBitIntWidth(); }
  bool useFP16ConversionIntrinsics() const override { return Host->useFP16ConversionIntrinsics(); }
  const char *getLongDoubleMangling() const override { return Host->getLongDoubleMangling(); }
  CallingConvCheckResult checkCallingConvention(clang::CallingConv Which) const override {
    return Host->checkCallingConvention(Which);
  }

private:
  ArrayRef<const char *> getGCCRegNames() const override { return {}; }
  ArrayRef<GCCRegAlias> getGCCRegAliases() const override { return {}; }

  IntrusiveRefCntPtr<clang::TargetInfo> Host;
};

} // namespace

clang::TargetInfo *withPtxOperands(clang::TargetInfo &Host) { return new PtxTarget(Host); }

} // namespace vkcc
