// Reading what kernels wrote to a report buffer.
#pragma once

#include "module/module.hpp"
#include "support/error.hpp"

#include <map>
#include <optional>

namespace vkcc::rt {

/// By `report_id`.
using Reporters = std::map<std::uint32_t, std::shared_ptr<const Entry>>;

struct Report {
  std::string printed;
  std::uint32_t dropped = 0; ///< printf calls that did not fit
  std::optional<Failure> failure;
};

/// Trusts nothing in `words`, which a faulty kernel may have overwritten.
Report read_report(std::span<const std::uint32_t> words, const Reporters &reporters);

} // namespace vkcc::rt
