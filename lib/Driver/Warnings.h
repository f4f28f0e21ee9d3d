// What the -W options say about vkcc's own warnings.
#pragma once

#include "Support/Diagnostics.h"

namespace vkcc {

class WarningOptions {
public:
  /// Takes note of `-w` or `-W…`. Returns whether it names one of our warnings, unknown to clang.
  bool read(StringRef Flag);
  bool enabled(Warning Which) const;
  /// Adds `D` to `To`. A warning gets its option's name, and may be dropped or become an error.
  void forward(Diagnostic D, Diagnostics &To) const;

private:
  struct Setting {
    StringLiteral Name;
    bool OnByDefault;
    std::optional<bool> On;
    std::optional<bool> IsError;
  };

  /// In the order of `Warning`.
  std::array<Setting, 3> Settings{{{"narrow-wrap", true, {}, {}},
                                   {"double-literal", false, {}, {}},
                                   {"dropped-kernel", true, {}, {}}}};
  std::optional<bool> Everything;
  bool AllErrors = false;
  bool Silent = false;
};

} // namespace vkcc
