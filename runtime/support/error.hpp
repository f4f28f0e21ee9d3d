// Inside the runtime a failure is an exception. The C API turns it into a status.
#pragma once

#include <vkcc/vulkan.h>

#include <stdexcept>
#include <string>
#include <string_view>
#include <type_traits>
#include <vector>

namespace vkcc::rt {

class Failure : public std::runtime_error {
public:
  Failure(vkcc_status status, const std::string &message)
      : runtime_error(message), status_(status) {}
  vkcc_status status() const { return status_; }

private:
  vkcc_status status_;
};

/// Joins strings and integers. A formatting library would be a dependency of every user's program.
template <class... Parts> std::string text(const Parts &...parts) {
  std::string out;
  const auto append = [&out]<class Part>(const Part &part) {
    if constexpr (std::is_integral_v<Part>)
      out += std::to_string(part);
    else
      out += part;
  };
  (append(parts), ...);
  return out;
}

template <class... Parts> [[noreturn]] void fail(vkcc_status status, const Parts &...parts) {
  throw Failure(status, text(parts...));
}

template <class... Parts> [[noreturn]] void refuse(const Parts &...parts) {
  fail(VKCC_ERROR_INVALID_ARGUMENT, parts...);
}

/// Runs `body`, putting `where()` in front of the message of a failure.
template <class Where, class Body> decltype(auto) within(const Where &where, const Body &body) {
  try {
    return body();
  } catch (const Failure &failure) {
    fail(failure.status(), where(), ": ", failure.what());
  }
}

/// Throws if a Vulkan call failed. `doing` follows "while".
void check(VkResult result, std::string_view doing);

/// Appends `item` to a list.
void join(std::string &list, std::string_view item, std::string_view separator = ", ");

/// The items between commas, trimmed, less the empty ones.
std::vector<std::string> split(std::string_view list);

} // namespace vkcc::rt
