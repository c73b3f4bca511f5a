#include "formats/fbx/curve.hpp"

#include <bit>
#include <limits>

namespace throng::formats::fbx {
namespace {

enum KeyFlag : uint32_t {
  constant = 0x2,
  cubic = 0x8,
  constant_next = 0x100,
  tcb = 0x200,
  user = 0x400,
  clamped = 0x1000,
  time_independent = 0x2000,
  progressive = 0x4000,
  weighted_out = 0x1000000,
  weighted_next_in = 0x2000000,
};

double bezier(double a, double b, double c, double d, double t) {
  const double s = 1 - t;
  return s * s * (s * a + 3 * t * b) + t * t * (3 * s * c + t * d);
}

/// Where a Bézier from 0 to 1 with these handles, which never turns back, reaches `x`.
double bezier_parameter(double first, double second, double x) {
  double low = 0;
  double high = 1;
  for (int step = 0; step < 32; ++step) {
    const double middle = (low + high) / 2;
    (bezier(0, first, second, 1, middle) < x ? low : high) = middle;
  }
  return low;
}

}  // namespace

Curve::Curve(Import& import, const Document& document, const Object& object) {
  const std::vector<int64_t> ticks = object["KeyTime"].numbers<int64_t>(import);
  const std::vector<float> values = object["KeyValueFloat"].numbers<float>(import);
  if (ticks.size() != values.size())
    fail(ErrorCode::bad_file, "a curve has {} times and {} values", ticks.size(), values.size());
  if (!std::ranges::is_sorted(ticks)) fail(ErrorCode::bad_file, "a curve goes back in time");
  import.reserve(ticks.size(), sizeof(Key));
  keys_.reserve(ticks.size());
  for (size_t i = 0; i < ticks.size(); ++i) {
    if (!std::isfinite(values[i])) fail(ErrorCode::bad_file, "key {} of a curve is not finite", i);
    keys_.push_back({static_cast<double>(ticks[i]) / document.ticks_per_second, values[i]});
  }
  read_tangents(import, object);

  for (const auto& [name, side] : {std::pair{"Pre-Extrapolation", &before_}, {"Post-Extrapolation", &after_}}) {
    const Record& stated = object[name];
    if (!stated.exists() || keys_.empty() || keys_.back().time == keys_.front().time) continue;
    const Record& repeats = stated["Repetition"];
    const bool endless = !repeats.exists() || repeats.value().whole < 0;
    *side = {stated["Type"].value().whole, endless ? std::numeric_limits<double>::infinity() : repeats.value().number};
    if (side->mode != 'R' && side->mode != 'M' && side->mode != 'A') side->repeats = 0;
  }
}

/// A run of keys shares its flags and four numbers. They tell of the way out of a key, and into the next.
void Curve::read_tangents(Import& import, const Object& object) {
  const std::vector<int32_t> flags = object["KeyAttrFlags"].numbers<int32_t>(import);
  const std::vector<int32_t> runs = object["KeyAttrRefCount"].numbers<int32_t>(import);
  const Record& stored = object["KeyAttrDataFloat"];
  const std::vector<double> data = stored.numbers<double>(import);
  if (runs.size() != flags.size() || data.size() != 4 * flags.size())
    fail(ErrorCode::bad_file, "the lists of a curve's tangents differ in length");
  // From version 7.2, text holds the bits of each float as a whole number.
  const bool as_bits = stored.value().kind == Value::Kind::text_array &&
                       stored.value().bytes.find_first_of(".e") == std::string_view::npos;
  const auto number = [&](size_t i) {
    return as_bits && std::abs(data[i]) <= UINT32_MAX
               ? std::bit_cast<float>(static_cast<uint32_t>(static_cast<int64_t>(data[i])))
               : static_cast<float>(data[i]);
  };

  size_t index = 0;
  for (size_t run = 0; run < runs.size(); ++run) {
    const auto flag = static_cast<uint32_t>(flags[run]);
    // Two weights, in ten-thousandths, share the bits of one float.
    const auto weights = std::bit_cast<uint32_t>(number(4 * run + 2));
    Tangent out{number(4 * run)};
    Tangent next_in{number(4 * run + 1)};
    if ((flag & weighted_out) != 0) out.weight = static_cast<float>(weights & 0xFFFF) / 10'000;
    if ((flag & weighted_next_in) != 0) next_in.weight = static_cast<float>(weights >> 16) / 10'000;

    for (int32_t i = 0; i < runs[run] && index < keys_.size(); ++i, ++index) {
      Key& key = keys_[index];
      if ((flag & constant) != 0) key.shape = (flag & constant_next) != 0 ? Shape::hold_next : Shape::hold;
      if ((flag & (constant | cubic)) != cubic) continue;
      key.shape = Shape::cubic;
      key.out = out;
      if (index + 1 < keys_.size()) keys_[index + 1].in = (flag & tcb) != 0 ? Tangent{} : next_in;
      if ((flag & tcb) != 0) {
        // Kochanek and Bartels 1984.
        const auto chord = [&](size_t to) {
          const double span = to > 0 && to < keys_.size() ? keys_[to].time - keys_[to - 1].time : 0;
          return span > 0 ? static_cast<float>((keys_[to].value - keys_[to - 1].value) / span) : 0;
        };
        const float slack = (1 - number(4 * run)) / (index == 0 || index + 1 == keys_.size() ? 1.0F : 2.0F);
        const float continuity = number(4 * run + 1);
        const float behind = slack * (1 + number(4 * run + 2)) * chord(index);
        const float ahead = slack * (1 - number(4 * run + 2)) * chord(index + 1);
        key.in.slope = behind * (1 - continuity) + ahead * (1 + continuity);
        key.out.slope = behind * (1 + continuity) + ahead * (1 - continuity);
      } else if ((flag & user) == 0) {
        set_automatic_slopes(index, flag);
      }
    }
  }
}

/// For such a key the file holds no slopes, but how far each side leans towards the chord ahead, in percent.
void Curve::set_automatic_slopes(size_t index, uint32_t flags) {
  Key& key = keys_[index];
  const Key& last = keys_[index > 0 ? index - 1 : index];
  const Key& next = keys_[std::min(index + 1, keys_.size() - 1)];
  const double behind = key.time - last.time;
  const double ahead = next.time - key.time;
  const bool inner = behind > 0 && ahead > 0;
  const bool level = (behind > 0 && last.value == key.value) || (ahead > 0 && next.value == key.value);
  const bool flat = behind + ahead == 0 || ((flags & clamped) != 0 && level) || ((flags & progressive) != 0 && !inner);

  const auto slope_for = [&](double lean) {
    if (flat) return 0.0;
    double slope = (next.value - last.value) / (behind + ahead);
    const double from = inner ? (key.value - last.value) / behind : slope;
    const double to = inner ? (next.value - key.value) / ahead : slope;
    if ((flags & time_independent) == 0) {
      slope = (slope + std::lerp(from, to, behind / (behind + ahead))) / 2;
      const double pull = (lean > 0 ? to : from) - slope;
      // MotionBuilder steepens a lean of over 500% still further.
      const double excess = std::max(std::abs(lean) - 5, 0.0);
      slope += pull * std::abs(lean) + std::copysign(40 * excess * excess, std::abs(pull) > 1e-5 ? pull : lean);
    }
    if ((flags & progressive) == 0) return slope;
    // Neither handle may pass its neighbour's value.
    const double sign = slope < 0 ? -1 : 1;
    const auto steepest = [&](double chord, double weight) { return weight > 0 ? sign * chord / weight : 0; };
    return sign * std::max(std::min({sign * slope, steepest(from, key.in.weight), steepest(to, key.out.weight)}), 0.0);
  };
  const double lean_in = -key.in.slope / 100.0;
  const double lean_out = key.out.slope / 100.0;
  key.in.slope = static_cast<float>(slope_for(behind > 0 ? lean_in : lean_out));
  key.out.slope = static_cast<float>(slope_for(ahead > 0 ? lean_out : lean_in));
}

double Curve::inside(double time) const {
  // Times that were added and taken away again miss a key by a hair, which matters where it jumps.
  constexpr double hair = 1e-9;
  const size_t low = std::max<size_t>(recent_, 2) - 2;
  const size_t high = std::min(recent_ + 2, keys_.size() - 1);
  const bool is_near = keys_[low].time <= time && time + hair < keys_[high].time;
  const auto next = std::ranges::upper_bound(is_near ? keys_.begin() + static_cast<ptrdiff_t>(low) : keys_.begin(),
                                             is_near ? keys_.begin() + static_cast<ptrdiff_t>(high) : keys_.end(),
                                             time + hair, {}, &Key::time);
  recent_ = next - keys_.begin();
  if (next == keys_.begin()) return next->value;
  const Key& key = next[-1];
  if (next == keys_.end() || key.shape == Shape::hold || time <= key.time + hair) return key.value;
  if (key.shape == Shape::hold_next) return next->value;
  const double span = next->time - key.time;
  double t = (time - key.time) / span;
  if (key.shape == Shape::straight) return key.value + (next->value - key.value) * t;
  if (key.out.weight != Tangent().weight || next->in.weight != Tangent().weight)
    t = bezier_parameter(key.out.weight, 1 - next->in.weight, t);
  return bezier(key.value, key.value + key.out.slope * key.out.weight * span,
                next->value - next->in.slope * next->in.weight * span, next->value, t);
}

double Curve::at(double time) const {
  const Key& first = keys_.front();
  const Key& last = keys_.back();
  if (time >= first.time && time <= last.time + 1e-9) return inside(time);
  const bool early = time < first.time;
  const Key& end = early ? first : last;
  const auto& [mode, repeats] = early ? before_ : after_;
  if (mode == 'K') {
    const Key& from = early ? first : keys_[keys_.size() - 2];
    const Key& to = early ? keys_[1] : last;
    const double chord =
        from.shape == Shape::straight && to.time > from.time ? (to.value - from.value) / (to.time - from.time) : 0;
    const bool curved = from.shape == Shape::cubic || (!early && last.shape == Shape::cubic && chord == 0);
    return end.value + (time - end.time) * (curved ? (early ? first.out : last.in).slope : chord);
  }
  if (repeats == 0) return end.value;

  const double period = last.time - first.time;
  const double beyond = std::min(std::abs(time - end.time) / period + 1e-12, repeats);
  const double cycle = std::min(std::floor(beyond), repeats - 1);
  const bool turned = mode == 'M' && std::fmod(cycle, 2) == 0;
  const double part = turned != early ? 1 - (beyond - cycle) : beyond - cycle;
  const double gain = mode == 'A' ? (early ? -1 : 1) * (cycle + 1) * (last.value - first.value) : 0;
  return inside(first.time + part * period) + gain;
}

void Curve::add_moments(Import& import, double start, double stop, std::vector<Moment>& moments) const {
  if (keys_.empty()) return;
  const double first = keys_.front().time;
  const double period = keys_.back().time - first;
  const double earliest = before_.repeats > 0 ? std::max(std::floor((start - first) / period), -before_.repeats) : 0;
  const double latest = after_.repeats > 0 ? std::min(std::floor((stop - first) / period), after_.repeats) : 0;
  const auto cycles = static_cast<int64_t>(std::clamp(latest - earliest + 1, 0.0, 1e12));
  import.reserve(cycles, keys_.size() * sizeof(Moment));
  for (int64_t n = 0; n < cycles; ++n) {
    const double cycle = earliest + static_cast<double>(n);
    const bool turned = (cycle < 0 ? before_ : after_).mode == 'M' && std::fmod(cycle, 2) != 0;
    for (size_t i = 0; i < keys_.size(); ++i) {
      const Key& key = keys_[i];
      const Key& last = keys_[i > 0 ? i - 1 : i];
      const double time = first + cycle * period + (turned ? first + period - key.time : key.time - first);
      const bool seam = (i == 0 || i + 1 == keys_.size()) && before_.repeats + after_.repeats > 0;
      const bool jump =
          seam || key.shape == Shape::hold_next || last.shape == Shape::hold || (i > 0 && last.time == key.time);
      if (time > start - 1e-7 && time < stop + 1e-7) moments.push_back({std::clamp(time, start, stop), jump});
    }
  }
}

}  // namespace throng::formats::fbx
