#include "exec/trace.hpp"

#include "support/error.hpp"

#include <nlohmann/json.hpp>

#include <algorithm>
#include <cstdio>
#include <fstream>
#include <utility>

namespace vkcc::rt {

std::shared_ptr<Trace> Trace::open(const std::filesystem::path &file) {
  // A device may outlive this, or never be destroyed.
  static const struct Holder {
    std::shared_ptr<Trace> trace;
    ~Holder() { trace->write(); }
  } holder{std::make_shared<Trace>(file)};
  return holder.trace;
}

Trace::Trace(const std::filesystem::path &file) : file_(std::filesystem::absolute(file)) {
  if (!std::ofstream(file_, std::ios::app))
    refuse("cannot write VKCC_TRACE's file, '", file.string(), "'");
}

void Trace::add(const void *track, const void *device, Span span) {
  tracks_.try_emplace(track, Track{tracks_.size() + 1, device})
      .first->second.spans.push_back(std::move(span));
  written_ = false;
}

void Trace::add_for_host(Span span) {
  static thread_local const char thread{};
  span.seconds = now() - span.start;
  const std::scoped_lock lock(mutex_);
  add(&thread, nullptr, std::move(span));
}

void Trace::add_for_queue(const void *device, const void *queue, double submitted, Span span) {
  const std::scoped_lock lock(mutex_);
  double &offset = offsets_.try_emplace(device, submitted - span.start).first->second;
  offset = std::max(offset, submitted - span.start);
  add(queue, device, std::move(span));
}

void Trace::write() noexcept {
  try {
    const std::scoped_lock lock(mutex_);
    if (std::exchange(written_, true))
      return;
    print_summary();
    write_file();
  } catch (const std::exception &error) {
    std::fprintf(stderr, "vkcc: warning: cannot write the trace: %s\n", error.what());
  }
}

void Trace::write_file() const {
  using nlohmann::json;
  std::ofstream out;
  out.exceptions(std::ios::failbit | std::ios::badbit);
  out.open(file_);
  out << R"({"traceEvents": [)";
  const char *separator = "\n";
  for (const auto &[key, track] : tracks_) {
    const auto put = [&, number = track.number](json event) {
      event.update({{"pid", 1}, {"tid", number}});
      out << std::exchange(separator, ",\n")
          << event.dump(-1, ' ', false, json::error_handler_t::replace);
    };
    put({{"ph", "M"},
         {"name", "thread_name"},
         {"args", {{"name", track.device ? "queue" : "host"}}}});
    const double offset = track.device ? offsets_.at(track.device) : 0;
    for (const Span &span : track.spans)
      put({{"ph", "X"},
           {"cat", span.kind},
           {"name", span.name},
           {"ts", (span.start + offset) * 1e6},
           {"dur", span.seconds * 1e6},
           {"args", span.bytes != 0 ? json{{"bytes", span.bytes}} : json::object()}});
  }
  out << "\n]}\n";
  out.close();
}

void Trace::print_summary() const {
  struct Total {
    std::string what;
    double seconds = 0;
    unsigned long long count = 0;
  };
  std::map<std::string, Total> by_name;
  for (const auto &[key, track] : tracks_)
    for (const Span &span : track.spans) {
      const std::string what = text(span.kind, " ", span.name);
      Total &total = by_name[what];
      total = {what, total.seconds + span.seconds, total.count + 1};
    }
  std::vector<Total> totals;
  totals.reserve(by_name.size());
  for (const auto &[what, total] : by_name)
    totals.push_back(total);
  std::ranges::sort(totals, std::greater(), &Total::seconds);
  std::fprintf(stderr, "vkcc: trace in %s\nvkcc: %10s %8s\n", file_.c_str(), "ms", "count");
  for (const Total &total : totals)
    std::fprintf(stderr, "vkcc: %10.3f %8llu  %s\n", total.seconds * 1e3, total.count,
                 total.what.c_str());
}

} // namespace vkcc::rt
