// The cost of launches and transfers, beside CUDA's where there is a CUDA device.
#include "backend.hpp"
#include "touch.vkcc.hpp"

#include <algorithm>
#include <chrono>
#include <cstdio>
#include <filesystem>

namespace {

class Vulkan final : public Backend {
public:
  std::string name() override { return device_.info().name; }
  void launch() override { touch_kernels::touch(device_, vkcc::threads(1), count_); }
  void wait() override { device_.wait(); }
  unsigned count() override { return count_.read()[0]; }

  std::span<char> pinned() override { return pinned_.map(); }
  void upload(const char *pageable) override {
    pageable ? local_.write({pageable, transfer_bytes}) : local_.copy_from(pinned_);
  }
  void download(char *pageable) override {
    pageable ? local_.read({pageable, transfer_bytes}) : pinned_.copy_from(local_);
  }

private:
  vkcc::Device device_;
  vkcc::Buffer<unsigned> count_{device_, 1};
  vkcc::Buffer<char> local_{device_, transfer_bytes};
  vkcc::Buffer<char> pinned_{device_, transfer_bytes, vkcc::Memory::pinned};
};

constexpr int rounds = 15;
constexpr int batched_launches = 10'000;
constexpr int single_launches = 1000;

using Backends = std::vector<std::unique_ptr<Backend>>;

template <class Body> double seconds(const Body &body) {
  const auto start = std::chrono::steady_clock::now();
  body();
  return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
}

/// Prints the median of `figure`. The back ends take turns, so that they meet the same noise.
void compare(const char *label, const Backends &backends,
             const std::function<double(Backend &)> &figure) {
  std::vector<std::vector<double>> figures(backends.size());
  for (int round = 0; round < rounds; ++round)
    for (std::size_t i = 0; i < backends.size(); ++i)
      figures[i].push_back(figure(*backends[i]));
  std::printf("%-28s", label);
  for (std::vector<double> &all : figures) {
    std::ranges::sort(all);
    std::printf(" %9.2f", all[rounds / 2]);
  }
  if (figures.size() == 2)
    std::printf(" %9.2f", figures[0][rounds / 2] / figures[1][rounds / 2]);
  std::printf("\n");
}

void measure_launches(const Backends &backends) {
  for (const int count : {batched_launches, single_launches})
    compare(count == batched_launches ? "dependent launch, us" : "launch and wait, us", backends,
            [&](Backend &backend) {
              return 1e6 / count * seconds([&] {
                       for (int i = 1; i <= count; ++i) {
                         backend.launch();
                         if (count == single_launches || i == count)
                           backend.wait();
                       }
                     });
            });
  for (const auto &backend : backends)
    if (backend->count() != rounds * (batched_launches + single_launches))
      throw std::runtime_error(backend->name() + " lost launches");
}

void measure_transfers(const Backends &backends, const std::string &kind, char *pageable) {
  const auto host = [&](Backend &backend) {
    return pageable ? std::span(pageable, transfer_bytes) : backend.pinned();
  };
  const auto speed = [&](auto transfer) {
    return [=](Backend &backend) {
      return transfer_bytes * 1e-9 / seconds([&] {
               (backend.*transfer)(pageable);
               backend.wait();
             });
    };
  };
  for (const auto &backend : backends)
    std::ranges::fill(host(*backend), kind[1]);
  compare((kind + " upload, GB/s").c_str(), backends, speed(&Backend::upload));
  compare((kind + " download, GB/s").c_str(), backends, speed(&Backend::download));
  for (const auto &backend : backends) {
    std::ranges::fill(host(*backend), 0);
    speed (&Backend::download)(*backend);
    if (std::ranges::count(host(*backend), kind[1]) != transfer_bytes)
      throw std::runtime_error(backend->name() + " lost data");
  }
}

void measure_narrowing() {
  const vkcc_type *type = vkcc_type_get_scalar(VKCC_TYPE_SIGNED, 8, VKCC_POLICY_NARROW);
  const std::vector<long> host(transfer_bytes / sizeof(long), 1);
  std::vector<long> stored(host.size());
  double copy = 1e9;
  double narrow = 1e9;
  for (int round = 0; round < rounds; ++round) {
    copy = std::min(copy, seconds([&] { std::ranges::copy(host, stored.begin()); }));
    narrow =
        std::min(narrow, seconds([&] {
                   vkcc::check(vkcc_type_to_stored(type, host.data(), stored.data(), host.size()));
                 }));
  }
  std::printf("narrowing int64 takes %.2f times as long as copying it\n", narrow / copy);
}

} // namespace

int main() try {
  Backends backends;
  backends.push_back(std::make_unique<Vulkan>());
#ifdef VKCC_BENCHMARK_CUDA
  const auto directory = std::filesystem::read_symlink("/proc/self/exe").parent_path();
  if (auto cuda = open_cuda(directory / "touch.fatbin"))
    backends.push_back(std::move(cuda));
#endif
  std::printf("%s\n%38s%s\n", backends[0]->name().c_str(), "vkcc",
              backends.size() == 2 ? "      CUDA     ratio" : "");
  measure_launches(backends);
  measure_transfers(backends, "pinned", nullptr);
  measure_transfers(backends, "pageable", std::vector<char>(transfer_bytes).data());
  measure_narrowing();
} catch (const std::exception &error) {
  std::fprintf(stderr, "error: %s\n", error.what());
  return 1;
}
