#include "launches.hpp"

#include <vkcc/detail/half.hpp>

#include <fmt/format.h>

#include <fstream>
#include <sstream>

namespace launches {
namespace {

/// Calls `visit` with a value of the type called `name`.
template <class Visit> void with_type(const std::string &name, Visit visit) {
  const auto is = [&](const char *spelling, auto value) {
    if (name == spelling)
      visit(value);
    return name == spelling;
  };
  if (!(is("i8", std::int8_t{}) || is("u8", std::uint8_t{}) || is("i16", std::int16_t{}) ||
        is("u16", std::uint16_t{}) || is("i32", 0) || is("u32", 0U) || is("i64", 0L) ||
        is("u64", 0UL) || is("f16", vkcc::half{}) || is("bf16", vkcc::bfloat16{}) ||
        is("f32", 0.0F) || is("f64", 0.0)))
    throw std::runtime_error("there is no type " + name);
}

/// The words of `text`, between spaces and any of `separators`.
std::istringstream split(std::string text, std::string_view separators) {
  std::ranges::replace_if(
      text, [&](char letter) { return separators.find(letter) != separators.npos; }, ' ');
  return std::istringstream(text);
}

void add_setting(Launch &launch, const std::string &word) {
  std::istringstream parts = split(word, "=,");
  std::string name;
  parts >> name;
  bench::Extent &extent = name == "grid" ? launch.problem.groups : launch.problem.workgroup;
  if (name == "grid" || name == "block")
    parts >> extent.x >> extent.y >> extent.z;
  else if (name == "shared")
    parts >> launch.problem.shared_bytes;
  else if (name == "times")
    parts >> launch.times;
  else if (name == "tolerance")
    parts >> launch.tolerance;
  else
    throw std::runtime_error("there is no setting " + word);
}

void add_argument(Launch &launch, const std::string &word) {
  bench::Problem &problem = launch.problem;
  std::istringstream parts = split(word, "=[]:");
  std::string variable, type;
  if (word.find('=') != word.npos)
    parts >> variable;
  double first = 0, low = 0, high = 0;
  parts >> type >> first >> low >> high;
  with_type(type, [&]<class T>(T) {
    if (word.find('[') == word.npos)
      return problem.arguments.push_back(problem.argument(static_cast<T>(first)));
    const auto array = problem.random<T>(static_cast<int>(first), low, high);
    launch.types.push_back(type);
    if (variable.empty())
      problem.arguments.push_back(problem.argument(array));
    else
      problem.variables[array.buffer] = variable;
  });
}

} // namespace

std::vector<Launch> read(const std::filesystem::path &source) {
  constexpr std::string_view mark = "// launch: ";
  std::vector<Launch> all;
  std::ifstream file(source);
  for (std::string line; std::getline(file, line);) {
    if (!line.starts_with(mark))
      continue;
    Launch &launch = all.emplace_back();
    std::istringstream parts(line.substr(mark.size()));
    std::string settings;
    std::getline(std::getline(parts, launch.kernel, ';'), settings, ';');
    std::istringstream words(settings);
    for (std::string word; words >> word;)
      add_setting(launch, word);
    for (std::string word; parts >> word;)
      add_argument(launch, word);
  }
  return all;
}

std::string show(const std::string &type, const bench::Bytes &bytes) {
  std::string text;
  with_type(type, [&]<class T>(T value) {
    for (std::size_t at = 0; at < bytes.size(); at += sizeof value) {
      std::memcpy(static_cast<void *>(&value), &bytes[at], sizeof value);
      text += fmt::format(" {}", std::conditional_t<std::is_class_v<T>, float, T>(value));
    }
  });
  return text;
}

} // namespace launches
