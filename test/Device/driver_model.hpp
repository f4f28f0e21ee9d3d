// A host implementation of the compiler's builtins that is as imprecise as Vulkan allows.
#pragma once

namespace model {

struct Driver {
  const char *name;
  bool fused, flushes, precise_exp2;
  bool functions_flush = false; ///< fma, exp2 and rsqrt do, whatever the rest does
};

/// Makes this thread compute as `driver` does, until destroyed.
class Scope {
public:
  explicit Scope(const Driver &driver);
  Scope(const Scope &) = delete;
  Scope &operator=(const Scope &) = delete;
  ~Scope();

private:
  unsigned saved_control_;
};

} // namespace model
