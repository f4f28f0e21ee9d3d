#include "module/report.hpp"

#include <vkcc/abi.h>

#include <algorithm>
#include <bit>
#include <cstdio>

namespace vkcc::rt {
namespace {

/// Of a printf width or precision.
constexpr std::int64_t widest_field = 1 << 16;

struct Value {
  abi::ValueKind kind = abi::ValueKind::u32;
  std::uint64_t bits = 0;
  std::string string;

  std::uint64_t integer(bool is_signed) const {
    return is_signed && kind == abi::ValueKind::i32 ? static_cast<std::int32_t>(bits) : bits;
  }
  double number() const {
    return kind == abi::ValueKind::f32 ? std::bit_cast<float>(static_cast<std::uint32_t>(bits))
                                       : std::bit_cast<double>(bits);
  }
};

std::vector<Value> read_values(const abi::Site &site, std::span<const std::uint32_t> words) {
  std::vector<Value> values;
  for (const abi::ValueKind kind : site.values) {
    if (words.empty())
      break;
    Value value{kind, words[0]};
    std::size_t size = kind == abi::ValueKind::i64 || kind == abi::ValueKind::f64 ? 2 : 1;
    if (kind == abi::ValueKind::string)
      size += (value.bits + 3) / 4;
    if (size > words.size())
      break;
    if (kind == abi::ValueKind::string)
      value.string.assign(reinterpret_cast<const char *>(words.data() + 1), value.bits);
    else if (size == 2)
      value.bits |= std::uint64_t{words[1]} << 32;
    values.push_back(std::move(value));
    words = words.subspan(size);
  }
  return values;
}

/// Applies a printf format, one conversion at a time, with the C library.
class Formatter {
public:
  Formatter(std::string_view format, std::span<const Value> values, std::string &out)
      : rest_(format), values_(values), out_(out) {}

  void run() {
    while (!rest_.empty()) {
      out_ += take(rest_.find('%'));
      const std::string_view start = rest_;
      if (!take(1).empty() && !convert())
        out_ += start.substr(0, start.size() - rest_.size());
    }
  }

private:
  std::string_view take(std::size_t count) {
    const std::string_view taken = rest_.substr(0, count);
    rest_.remove_prefix(taken.size());
    return taken;
  }
  std::string_view take_any(const char *letters) { return take(rest_.find_first_not_of(letters)); }

  const Value *next() {
    if (values_.empty())
      return nullptr;
    const Value *value = values_.data();
    values_ = values_.subspan(1);
    return value;
  }

  int take_count() {
    std::int64_t count = 0;
    if (rest_.starts_with('*')) {
      take(1);
      const Value *value = next();
      count = value ? static_cast<std::int32_t>(value->bits) : 0;
    } else {
      for (const char digit : take_any("0123456789"))
        count = std::min(count * 10 + (digit - '0'), widest_field);
    }
    return std::clamp(count, -widest_field, widest_field);
  }

  template <class T> void print(const std::string &format, T value) {
    const int size = std::max(0, std::snprintf(nullptr, 0, format.c_str(), value));
    out_.resize(out_.size() + size);
    std::snprintf(out_.data() + out_.size() - size, size + 1, format.c_str(), value);
  }

  /// False for a conversion that cannot be done, which is then printed as it is.
  bool convert() {
    std::string spec = text("%", take_any("-+ #0"));
    if (const int width = take_count())
      spec += text(width);
    if (rest_.starts_with('.')) {
      take(1);
      if (const int precision = take_count(); precision >= 0)
        spec += text(".", precision);
    }
    const std::string_view length = take_any("hljztL");
    const std::string letter(take(1));
    if (letter == "%") {
      out_ += '%';
      return true;
    }
    const Value *value = letter.empty() ? nullptr : next();
    if (!value || (letter == "s") != (value->kind == abi::ValueKind::string))
      return false;
    const auto among = [&](std::string_view letters) {
      return letters.find(letter) != letters.npos;
    };
    const int unused = length == "hh" ? 56 : length == "h" ? 48 : length.empty() ? 32 : 0;
    if (among("di"))
      print(spec + "lld", static_cast<long long>(value->integer(true) << unused) >> unused);
    else if (among("uoxX"))
      print(spec + "ll" + letter, static_cast<unsigned long long>(value->bits << unused >> unused));
    else if (among("aAeEfFgG"))
      print(spec + letter, value->number());
    else if (letter == "c")
      print(spec + letter, static_cast<int>(value->bits));
    else if (letter == "s")
      print(spec + letter, value->string.c_str());
    else if (letter == "p")
      print(spec + letter, reinterpret_cast<void *>(value->bits));
    else
      return false;
    return true;
  }

  std::string_view rest_;
  std::span<const Value> values_;
  std::string &out_;
};

struct Source {
  const Entry *entry = nullptr;
  const abi::Site *site = nullptr;
};

Source find_source(const Reporters &reporters, std::uint32_t kernel, std::uint32_t site) {
  const auto found = reporters.find(kernel);
  if (found == reporters.end() || site >= found->second->kernel.sites.size())
    return {};
  return {found->second.get(), &found->second->kernel.sites[site]};
}

std::string describe_access(const Entry &entry, std::span<const std::uint32_t> detail) {
  const auto slot = std::ranges::find(entry.slots, detail[0] & ~VKCC_NO_BUFFER, &Slot::offset);
  if (slot == entry.slots.end())
    return "";
  if (detail[0] & VKCC_NO_BUFFER)
    return text(": argument '", slot->name, "' is null, freed or in no buffer");
  const auto offset = static_cast<std::int64_t>(detail[1] | std::uint64_t{detail[2]} << 32);
  const std::int64_t size = std::max(slot->element ? slot->element->info.stored_size : 1, 1U);
  return text(": argument '", slot->name, "', index ", offset / size - (offset % size < 0));
}

std::string place_of(const abi::Site &site) {
  return text(site.file, ":", site.line, ":", site.column);
}

std::string calls_to(const abi::Site &site) {
  std::string chain;
  for (const std::string &call : site.calls)
    chain += text("; called from ", call);
  return chain;
}

std::string describe_race(const abi::Site &own, const abi::Site *other, std::uint32_t threads) {
  return text("race: thread ", threads >> 16, " ", own.message, ", and thread ", threads & 0xffff,
              other ? text(" ", other->message, " at ", place_of(*other)) : " accesses it too",
              ", with no barrier between them");
}

Failure describe_failure(std::span<const std::uint32_t> words, const Reporters &reporters) {
  const auto [entry, site] =
      find_source(reporters, words[VKCC_REPORT_KERNEL], words[VKCC_REPORT_SITE]);
  if (!site)
    return {VKCC_ERROR_KERNEL, "a kernel overwrote the runtime's memory; try --check=bounds"};
  const std::span detail = words.subspan(VKCC_REPORT_DETAIL);
  const bool race = site->kind == abi::SiteKind::race;
  const abi::Site *other =
      race ? find_source(reporters, words[VKCC_REPORT_KERNEL], detail[0]).site : nullptr;
  std::string message = site->line != 0 ? place_of(*site) + ": " : "";
  message += race ? describe_race(*site, other, detail[1]) : site->message;
  if (site->kind == abi::SiteKind::bounds)
    message += describe_access(*entry, detail);
  const auto id = words.subspan(VKCC_REPORT_INVOCATION);
  message += text(" (kernel '", entry->name, "', invocation ", id[0], ", ", id[1], ", ", id[2], ")",
                  calls_to(*site));
  if (other && other != site && !other->calls.empty())
    message += text(". The other access is ", calls_to(*other).substr(2));
  return {VKCC_ERROR_KERNEL, message};
}

} // namespace

Report read_report(std::span<const std::uint32_t> words, const Reporters &reporters) {
  Report report;
  report.dropped = words[VKCC_REPORT_DROPPED];
  if (words[VKCC_REPORT_FAILED] != 0)
    report.failure = describe_failure(words, reporters);

  std::span records = words.subspan(VKCC_REPORT_RECORDS);
  records = records.first(std::min<std::size_t>(records.size(), words[VKCC_REPORT_CURSOR]));
  while (!records.empty()) {
    const std::size_t size = records[VKCC_RECORD_SIZE];
    if (size < VKCC_RECORD_VALUES || size > records.size())
      break;
    if (const abi::Site *site =
            find_source(reporters, records[VKCC_RECORD_KERNEL], records[VKCC_RECORD_SITE]).site) {
      const auto values = read_values(*site, records.first(size).subspan(VKCC_RECORD_VALUES));
      if (site->dynamic_format && !values.empty())
        Formatter(values[0].string, std::span(values).subspan(1), report.printed).run();
      else
        Formatter(site->format, values, report.printed).run();
    }
    records = records.subspan(size);
  }
  return report;
}

} // namespace vkcc::rt
