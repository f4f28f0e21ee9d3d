// Inside the runtime an error is an exception. Each function of the API turns it into its code.
#pragma once

#include <vkcc/cuda/cuda_runtime_api.h>
#include <vkcc/runtime.h>

#include <map>
#include <memory>
#include <mutex>
#include <new>
#include <string>

namespace vkcc::cudart {

struct Error {
  cudaError_t code;
};

[[noreturn]] inline void fail(cudaError_t code) { throw Error{code}; }

/// Writes one line to stderr, unless it has been written before.
void complain(const std::string &line);

/// For an error that real CUDA would not give, so that a program may never look for it.
[[noreturn]] inline void fail(cudaError_t code, const std::string &line) {
  complain(line);
  fail(code);
}

inline void require(bool holds, cudaError_t otherwise = cudaErrorInvalidValue) {
  if (!holds)
    fail(otherwise);
}

template <class T> T &given(T *pointer) {
  require(pointer != nullptr);
  return *pointer;
}

/// For a result that the caller need not want.
template <class T, class Value> void offer(T *place, const Value &value) {
  if (place)
    *place = value;
}

/// Makes `code` this thread's last error.
cudaError_t remember(cudaError_t code);
/// The same, and forgets it unless `keep`.
cudaError_t last_error(bool keep);

template <class Body> cudaError_t attempt(const Body &body) noexcept {
  try {
    body();
    return cudaSuccess;
  } catch (const Error &error) {
    return error.code;
  } catch (const std::bad_alloc &) {
    return cudaErrorMemoryAllocation;
  } catch (...) {
    return cudaErrorUnknown;
  }
}

template <class Body> cudaError_t api(const Body &body) noexcept {
  const cudaError_t code = attempt(body);
  return code == cudaSuccess || code == cudaErrorNotReady ? code : remember(code);
}

/// The one T, which is never destroyed: programs call the runtime from their last destructors.
template <class T> T &the() {
  static T &only = *new T;
  return only;
}

/// The objects that the program has handles to, so that a stale handle is an error.
template <class T> class Handles {
public:
  template <class Handle> void add(Handle *handle, std::shared_ptr<T> object) {
    given(handle) = reinterpret_cast<Handle>(object.get());
    const std::scoped_lock lock(mutex_);
    objects_.emplace(object.get(), std::move(object));
  }
  std::shared_ptr<T> get(const void *handle, cudaError_t otherwise = cudaErrorInvalidValue) {
    const std::scoped_lock lock(mutex_);
    const auto found = objects_.find(handle);
    require(found != objects_.end(), otherwise);
    return found->second;
  }
  std::shared_ptr<T> remove(const void *handle, cudaError_t otherwise = cudaErrorInvalidValue) {
    const std::scoped_lock lock(mutex_);
    auto found = objects_.extract(handle);
    require(!found.empty(), otherwise);
    return std::move(found.mapped());
  }
  template <class Test> void remove_if(Test test) {
    const std::scoped_lock lock(mutex_);
    std::erase_if(objects_, [&](const auto &entry) { return test(*entry.second); });
  }

private:
  std::mutex mutex_;
  std::map<const void *, std::shared_ptr<T>> objects_;
};

/// Destroys a handle of librt-vk.
template <auto Destroy> struct Destroyer {
  template <class T> void operator()(T *handle) const { Destroy(handle); }
};
template <class T, auto Destroy> using Owned = std::unique_ptr<T, Destroyer<Destroy>>;

} // namespace vkcc::cudart
