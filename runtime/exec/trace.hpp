// VKCC_TRACE: what the process did on its devices and when, for Perfetto.
#pragma once

#include <chrono>
#include <filesystem>
#include <map>
#include <memory>
#include <mutex>
#include <string>
#include <vector>

namespace vkcc::rt {

class Trace {
public:
  /// The one trace of the process, which is written at its exit. Refuses a file that it cannot
  /// make.
  static std::shared_ptr<Trace> open(const std::filesystem::path &file);

  explicit Trace(const std::filesystem::path &file);
  ~Trace() { write(); }

  /// In seconds, by the host's clock.
  double now() const { return std::chrono::duration<double>(Clock::now() - start_).count(); }

  struct Span {
    const char *kind;
    std::string name;
    double start;
    double seconds;
    std::uint64_t bytes = 0;
  };
  /// The calling thread has been busy with this since `span.start`.
  void add_for_host(Span span);
  /// `span.start` is by the clock of `device`, and came after the host's time `submitted`.
  void add_for_queue(const void *device, const void *queue, double submitted, Span span);

  /// Also prints the summary. Does nothing if nothing is new.
  void write() noexcept;

private:
  using Clock = std::chrono::steady_clock;
  struct Track {
    std::size_t number;
    const void *device; ///< null for a thread of the host
    std::vector<Span> spans;
  };

  void add(const void *track, const void *device, Span span);
  void write_file() const;
  void print_summary() const;

  std::filesystem::path file_;
  Clock::time_point start_ = Clock::now();
  std::mutex mutex_;
  std::map<const void *, Track> tracks_;
  /// What to add to each device's times: the least with which nothing starts before it was sent.
  std::map<const void *, double> offsets_;
  bool written_ = false;
};

} // namespace vkcc::rt
