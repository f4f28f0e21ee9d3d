#include "exec/steady_arguments.hpp"

#include <vkcc/abi.h>

#include <cstring>
#include <utility>

namespace vkcc::rt {

void SteadyArguments::fix(const abi::Kernel &kernel, std::span<const std::byte> block,
                          Constants &to) {
  std::uint32_t differing = 0;
  for (std::uint32_t i = 0; i < kernel.fixable.size(); ++i) {
    std::uint32_t value = 0;
    std::memcpy(&value, &block[kernel.fixable[i]], sizeof value);
    if (i == values_.size()) {
      values_.push_back(value);
      steady_ |= 1U << i;
    }
    differing |= value != values_[i] ? 1U << i : 0;
  }
  if ((differing & steady_) != 0)
    steady_ &= std::exchange(changed_, true) ? 0 : ~differing;
  if (steady_ != 0)
    to.push_back({VKCC_SPEC_FIXED, steady_});
  for (std::uint32_t i = 0; i < values_.size(); ++i)
    if ((steady_ >> i & 1) != 0)
      to.push_back({VKCC_SPEC_FIRST_FIXED + i, values_[i]});
}

} // namespace vkcc::rt
