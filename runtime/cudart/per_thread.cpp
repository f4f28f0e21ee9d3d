// The symbols that files compiled with `--default-stream per-thread` call. Each runs its namesake
// with the null stream standing for the thread's own.
#include "cudart/stream.hpp"

#include <tuple>

namespace {

[[gnu::used]] const bool *const needs_queues = &vkcc::cudart::makes_streams;

template <class Result, class... Parameters>
std::tuple<Result, Parameters...> signature_of(Result (*)(Parameters...));

/// The type of the result for 0, and then those of the parameters.
template <auto Function, int Index>
using Part = std::tuple_element_t<Index, decltype(signature_of(Function))>;

template <class Function, class... Arguments>
auto per_thread(Function function, Arguments... arguments) {
  vkcc::cudart::default_is_per_thread() = true;
  const auto result = function(arguments...);
  vkcc::cudart::default_is_per_thread() = false;
  return result;
}

} // namespace

#define VKCC_EACH_1(item, name) item(name, 1)
#define VKCC_EACH_2(item, name) VKCC_EACH_1(item, name), item(name, 2)
#define VKCC_EACH_3(item, name) VKCC_EACH_2(item, name), item(name, 3)
#define VKCC_EACH_4(item, name) VKCC_EACH_3(item, name), item(name, 4)
#define VKCC_EACH_5(item, name) VKCC_EACH_4(item, name), item(name, 5)
#define VKCC_EACH_6(item, name) VKCC_EACH_5(item, name), item(name, 6)
#define VKCC_EACH_7(item, name) VKCC_EACH_6(item, name), item(name, 7)
#define VKCC_EACH_8(item, name) VKCC_EACH_7(item, name), item(name, 8)
#define VKCC_EACH_9(item, name) VKCC_EACH_8(item, name), item(name, 9)
#define VKCC_PARAMETER(name, index) Part<name, index> argument##index
#define VKCC_ARGUMENT(name, index) argument##index
#define VKCC_PER_THREAD(name, count)                                                               \
  extern "C" Part<name, 0> name##_ptsz(VKCC_EACH_##count(VKCC_PARAMETER, name)) {                  \
    return per_thread(name, VKCC_EACH_##count(VKCC_ARGUMENT, name));                               \
  }

// NOLINTBEGIN(bugprone-reserved-identifier): the name is CUDA's.
VKCC_PER_THREAD(cudaMemPrefetchAsync, 4)
VKCC_PER_THREAD(cudaStreamAttachMemAsync, 4)
VKCC_PER_THREAD(cudaMallocAsync, 3)
VKCC_PER_THREAD(cudaMallocFromPoolAsync, 4)
VKCC_PER_THREAD(cudaFreeAsync, 2)
VKCC_PER_THREAD(cudaMemcpy, 4)
VKCC_PER_THREAD(cudaMemcpyAsync, 5)
VKCC_PER_THREAD(cudaMemcpy2D, 7)
VKCC_PER_THREAD(cudaMemcpy2DAsync, 8)
VKCC_PER_THREAD(cudaMemcpy3D, 1)
VKCC_PER_THREAD(cudaMemcpy3DAsync, 2)
VKCC_PER_THREAD(cudaMemcpyPeer, 5)
VKCC_PER_THREAD(cudaMemcpyPeerAsync, 6)
VKCC_PER_THREAD(cudaMemcpyToSymbol, 5)
VKCC_PER_THREAD(cudaMemcpyToSymbolAsync, 6)
VKCC_PER_THREAD(cudaMemcpyFromSymbol, 5)
VKCC_PER_THREAD(cudaMemcpyFromSymbolAsync, 6)
VKCC_PER_THREAD(cudaMemcpy2DToArray, 8)
VKCC_PER_THREAD(cudaMemcpy2DToArrayAsync, 9)
VKCC_PER_THREAD(cudaMemcpy2DFromArray, 8)
VKCC_PER_THREAD(cudaMemcpy2DFromArrayAsync, 9)
VKCC_PER_THREAD(cudaMemcpy2DArrayToArray, 9)
VKCC_PER_THREAD(cudaMemcpyToArray, 6)
VKCC_PER_THREAD(cudaMemcpyToArrayAsync, 7)
VKCC_PER_THREAD(cudaMemcpyFromArray, 6)
VKCC_PER_THREAD(cudaMemcpyFromArrayAsync, 7)
VKCC_PER_THREAD(cudaMemcpyArrayToArray, 8)
VKCC_PER_THREAD(cudaMemcpy3DPeer, 1)
VKCC_PER_THREAD(cudaMemcpy3DPeerAsync, 2)
VKCC_PER_THREAD(cudaMemset, 3)
VKCC_PER_THREAD(cudaMemsetAsync, 4)
VKCC_PER_THREAD(cudaMemset2D, 5)
VKCC_PER_THREAD(cudaMemset2DAsync, 6)
VKCC_PER_THREAD(cudaMemset3D, 3)
VKCC_PER_THREAD(cudaMemset3DAsync, 4)
VKCC_PER_THREAD(cudaStreamGetFlags, 2)
VKCC_PER_THREAD(cudaStreamGetPriority, 2)
VKCC_PER_THREAD(cudaStreamSetAttribute, 3)
VKCC_PER_THREAD(cudaStreamGetId, 2)
VKCC_PER_THREAD(cudaStreamSynchronize, 1)
VKCC_PER_THREAD(cudaStreamQuery, 1)
VKCC_PER_THREAD(cudaStreamWaitEvent, 3)
VKCC_PER_THREAD(cudaStreamAddCallback, 4)
VKCC_PER_THREAD(cudaLaunchHostFunc, 3)
VKCC_PER_THREAD(cudaEventRecord, 2)
VKCC_PER_THREAD(cudaEventRecordWithFlags, 3)
VKCC_PER_THREAD(cudaLaunchKernel, 6)
VKCC_PER_THREAD(cudaLaunchKernelExC, 3)
VKCC_PER_THREAD(cudaLaunchCooperativeKernel, 6)
VKCC_PER_THREAD(cudaStreamBeginCapture, 2)
VKCC_PER_THREAD(cudaStreamBeginCaptureToGraph, 6)
VKCC_PER_THREAD(cudaStreamEndCapture, 2)
VKCC_PER_THREAD(cudaStreamIsCapturing, 2)
VKCC_PER_THREAD(cudaStreamGetCaptureInfo, 6)
VKCC_PER_THREAD(cudaStreamUpdateCaptureDependencies, 4)
VKCC_PER_THREAD(cudaGraphUpload, 2)
VKCC_PER_THREAD(cudaGraphLaunch, 2)
VKCC_PER_THREAD(__cudaPushCallConfiguration, 4)
// NOLINTEND(bugprone-reserved-identifier)
