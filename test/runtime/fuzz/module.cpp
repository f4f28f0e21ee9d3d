// The module loader, and all that trusts a loaded module without a device. An input is a module as
// it is, and also reflection, a zero byte and instructions, which get a checksum that is right.
#include "../seal.hpp"
#include "module/addresses.hpp"
#include "module/execution_modes.hpp"
#include "module/report.hpp"

#include <algorithm>

namespace {

using namespace vkcc;
using namespace vkcc::rt;

void convert(const Type &type, std::string_view noise) {
  if (type.info.size > 4096)
    return;
  std::string host(noise.substr(0, 2 * type.info.size));
  host.resize(2 * type.info.size);
  std::vector<std::byte> exact(host.size());
  std::vector<std::byte> stored(2 * type.info.stored_size);
  std::ranges::copy(std::as_bytes(std::span(host)), exact.begin());
  vkcc_type_to_stored(&type, exact.data(), stored.data(), 2);
  vkcc_type_to_host(&type, stored.data(), exact.data(), 2);
}

void report(const std::shared_ptr<const Entry> &entry, const Words &noise) {
  const abi::Kernel &kernel = entry->kernel;
  for (std::uint32_t site = 0; site < std::min<std::size_t>(kernel.sites.size(), 8); ++site) {
    const auto size = static_cast<std::uint32_t>(VKCC_RECORD_VALUES + noise.size());
    Words words{size, size, 0, 1, kernel.report_id, site};
    words.insert(words.end(), noise.begin(), noise.end());
    words.resize(VKCC_REPORT_RECORDS);
    words.insert(words.end(), {size, kernel.report_id, site});
    words.insert(words.end(), noise.begin(), noise.end());
    read_report(words, {{kernel.report_id, entry}});
  }
}

void load(const void *data, std::size_t size, std::string_view text, const Words &noise) try {
  const vkcc_code code{data, size, "fuzz"};
  const auto module = std::make_shared<Module>(std::array{code, code});
  for (const vkcc_kernel &kernel : module->kernels()) {
    const Entry &entry = *module->find(kernel.name).entries.front();
    for (const Type &type : entry.variant.types)
      convert(type, text);
    report({module, &entry}, noise);
    const Words flat = with_flat_workgroup(cut_kernel(entry.variant.words, entry.kernel), 64);
    const FloatModes every{true, true, true};
    const Words moded = with_modes(flat, {every, every, every, true});
    with_address_bias(with_masked_loads(moded), 1ULL << 63);
  }
} catch (const Failure &refusal) {
  if (refusal.status() != VKCC_ERROR_INVALID_MODULE)
    throw;
}

} // namespace

// NOLINTNEXTLINE(readability-identifier-naming): libFuzzer's name.
extern "C" int LLVMFuzzerTestOneInput(const char *data, std::size_t size) {
  const std::string_view input(data, size);
  const std::string_view reflection = input.substr(0, input.find('\0'));
  const std::string_view rest = input.substr(std::min(size, reflection.size() + 1));
  Words instructions(rest.size() / 4);
  std::copy_n(rest.begin(), instructions.size() * 4, reinterpret_cast<char *>(instructions.data()));

  load(data, size, input, {});
  const Words sealed = vkcc::test::seal(reflection, instructions);
  load(sealed.data(), sealed.size() * 4, input, instructions);
  return 0;
}
