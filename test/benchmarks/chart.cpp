#include "chart.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace bench {

std::string chart(const std::string &title, const std::vector<Bars> &rows) {
  constexpr int left = 130, top = 56, pitch = 28, width = 480;
  double most = 1;
  for (const Bars &row : rows)
    most = std::max({most, row.exact, row.fast});
  const std::size_t bottom = top + pitch * rows.size();

  std::string svg = fmt::format(
      R"(<svg xmlns="http://www.w3.org/2000/svg" width="{}" height="{}" font-family="sans-serif" font-size="12">
<rect width="100%" height="100%" fill="white"/>
<text x="10" y="20" font-weight="bold"><![CDATA[{}]]></text>
)",
      left + width + 50, bottom + 24, title);
  const auto bar = [&](double x, double y, double length, bool fast, const std::string &label) {
    svg += fmt::format(
        R"(<rect x="{}" y="{}" width="{:.1f}" height="11" fill="{}"/><text x="{:.1f}" y="{}" font-size="11">{}</text>
)",
        x, y, length, fast ? "#e69f00" : "#0072b2", x + length + 4, y + 10, label);
  };
  bar(left, 32, 11, false, "default");
  bar(left + 80, 32, 11, true, "fast math");
  int y = top;
  for (const Bars &row : rows) {
    svg += fmt::format("<text x=\"{}\" y=\"{}\" text-anchor=\"end\">{}</text>\n", left - 6, y + 16,
                       row.label);
    bar(left, y, row.exact / most * width, false, fmt::format("{:.2f}", row.exact));
    bar(left, y + 12, row.fast / most * width, true, fmt::format("{:.2f}", row.fast));
    y += pitch;
  }
  return svg + fmt::format(R"(<path d="M{0:.1f} {1}V{2}" stroke="black" stroke-dasharray="3 3"/>
<text x="{0:.1f}" y="{3}" text-anchor="middle">nvcc</text>
</svg>
)",
                           left + width / most, top - 4, bottom, bottom + 14);
}

} // namespace bench
