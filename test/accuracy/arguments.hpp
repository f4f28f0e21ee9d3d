// The arguments that a function is tried on.
#pragma once

#include "functions.hpp"

#include <vector>

namespace accuracy {

/// Every combination of special values: zeros, infinities, NaN, denormals, limits and so on.
template <class T> std::vector<Arguments<T>> special_arguments(const Function<T> &function);

/// A mixture of usual arguments, arbitrary bit patterns, and those that make arithmetic hard: next
/// to a zero or a pole, cancelling one another, or giving a result next to a tie.
template <class T>
std::vector<Arguments<T>> random_arguments(const Function<T> &function, unsigned count,
                                           unsigned seed);

} // namespace accuracy
