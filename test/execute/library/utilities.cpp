// <functional> and <chrono>.
#include "../execute.hpp"

#include <chrono>
#include <functional>

LANE_TEST(function_objects) {
  struct Counter {
    u32 total;
    u32 add(u32 x) { return total += x; }
  } counter{lane[0]};
  const auto add = std::bind_front(&Counter::add, std::ref(counter));
  add(lane[1]);
  SAME(std::invoke(&Counter::total, counter), std::not_fn(std::less{})(lane[2], lane[3]));
  SAME(std::hash<u32>{}(lane[4]));
}

LANE_TEST(calendar) {
  using namespace std::chrono;
  const seconds time(lane[0]);
  const year_month_day date(sys_days(floor<days>(time)));
  SAME(int(date.year()), unsigned(date.month()), unsigned(date.day()));
  SAME(duration_cast<minutes>(time % hours(1)).count());
}
