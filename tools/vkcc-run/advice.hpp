// The lines of Python that error messages offer. None of them overwrites a file that it reads.
#pragma once

#include "element.hpp"
#include "formats.hpp"

namespace vkcc::run {

/// How to make an array from a file of this format, whose contents are `bytes`.
std::string advise_load(const Format &format, const std::string &path, std::string_view bytes,
                        const Element &element);

/// How to get a file of this format from a result.
std::string advise_save(const Format &format, const std::string &path);

/// How to give an array the element's dtype. Empty if one cast cannot do that.
std::string advise_cast(const std::string &path, const Type &dtype, const Element &element);

} // namespace vkcc::run
