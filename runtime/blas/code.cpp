#include "blas/launcher.hpp"

#include "floats.vkcc.hpp"
#include "general.vkcc.hpp"
#include "halves.vkcc.hpp"
#include "vectors.vkcc.hpp"

namespace vkcc::blas {

std::span<const vkcc_code> code_of(Library library) {
  constexpr std::array<std::span<const vkcc_code>, 4> all{
      general_kernels::vkcc_detail::variants, floats_kernels::vkcc_detail::variants,
      halves_kernels::vkcc_detail::variants, vectors_kernels::vkcc_detail::variants};
  return all[static_cast<std::size_t>(library)];
}

} // namespace vkcc::blas
