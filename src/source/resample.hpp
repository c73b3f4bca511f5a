// Turns any motion into straight keys that follow it closely.
#pragma once

#include <algorithm>
#include <cmath>
#include <vector>

namespace throng {

/// A time at which a motion may turn a corner, or jump.
struct Moment {
  double time = 0;
  bool jump = false;
};

template <typename Value>
struct Keyed {
  double time;
  Value value;
};

/// `blends`, for the weights of morph targets.
inline bool weights_blend(const Keyed<std::vector<float>>& from, const Keyed<std::vector<float>>& to, float t,
                          const std::vector<float>& exact) {
  for (size_t i = 0; i < exact.size(); ++i) {
    if (std::abs(std::lerp(from.value[i], to.value[i], t) - exact[i]) > 1e-3F) return false;
  }
  return true;
}

/// Keys at every moment, and as many between as it takes. A jump becomes two keys of one time.
/// `at(time)` gives the exact value, and `blends(from, to, t, exact)` says whether a blend of two keys is near enough.
template <typename At, typename Blends>
auto resample(std::vector<Moment> moments, const At& at, const Blends& blends) {
  constexpr double instant = 1e-6;
  constexpr int most_halvings = 9;
  using Key = Keyed<decltype(at(0.0))>;
  std::vector<Key> keys;
  const auto extend = [&](const auto& self, const Key& goal, int halvings) -> void {
    const Key last = keys.back();
    const auto time = [&](double t) { return std::lerp(last.time, goal.time, t); };
    const auto fits = [&](double t) { return blends(last, goal, static_cast<float>(t), at(time(t))); };
    // Not the middle: an eased move passes through it just as a straight one does.
    if (halvings == 0 || (fits(0.3) && fits(0.7))) return keys.push_back(goal);
    self(self, {time(0.5), at(time(0.5))}, halvings - 1);
    self(self, goal, halvings - 1);
  };
  const auto jump_to = [&](double time, const auto& value) {
    const Key held{time, keys.back().value};
    if (blends(held, held, 0.0F, value)) return;
    if (time > keys.back().time) keys.push_back(held);
    keys.push_back({time, value});
  };

  std::ranges::sort(moments, {}, &Moment::time);
  for (size_t i = 0; i < moments.size();) {
    auto [time, jump] = moments[i];
    for (++i; i < moments.size() && moments[i].time < time + instant; ++i) jump = jump || moments[i].jump;
    if (keys.empty()) {
      keys.push_back({time, at(time)});
    } else if (time > keys.back().time) {
      extend(extend, {time, at(jump ? time - 2 * instant : time)}, most_halvings);
    }
    if (!jump) continue;
    // A key may hold for its own instant alone.
    jump_to(keys.back().time, at(time));
    if (i < moments.size()) jump_to(keys.back().time + 10 * instant, at(time + 2 * instant));
  }
  return keys;
}

}  // namespace throng
