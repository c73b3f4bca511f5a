#include "formats/fbx/take.hpp"

#include <limits>

namespace throng::formats::fbx {
namespace {

/// The axes in the order of their turns.
constexpr std::array<std::array<int, 3>, 6> orders{{{0, 1, 2}, {0, 2, 1}, {1, 2, 0}, {1, 0, 2}, {2, 0, 1}, {2, 1, 0}}};

dvec3 to_euler(const glm::dquat& rotation, size_t order) {
  const auto [i, j, k] = orders.at(order);
  const glm::dmat3 m = glm::mat3_cast(rotation);
  const double sign = j == (i + 1) % 3 ? 1 : -1;
  const double sine = std::clamp(-sign * m[i][k], -1.0, 1.0);
  // At a quarter turn about the second axis the other two coincide, and the last takes all.
  const bool locked = std::abs(sine) > 1 - 1e-9;
  dvec3 angles;
  angles[i] = locked ? 0 : std::atan2(sign * m[j][k], m[k][k]);
  angles[j] = std::asin(sine);
  angles[k] = locked ? std::atan2(-sign * m[j][i], m[j][j]) : std::atan2(sign * m[i][j], m[i][i]);
  return glm::degrees(angles);
}

/// A share of a scale, which keeps its sign.
dvec3 power(dvec3 scale, double share) {
  return share > 0 ? glm::sign(scale) * glm::pow(glm::abs(scale), dvec3(share)) : dvec3(1);
}

}  // namespace

glm::dquat from_euler(dvec3 degrees, size_t order) {
  glm::dquat rotation(1, 0, 0, 0);
  for (const int axis : orders.at(order)) {
    if (degrees[axis] != 0) rotation = glm::angleAxis(glm::radians(degrees[axis]), glm::dmat3(1)[axis]) * rotation;
  }
  return rotation;
}

dvec3 Animated::at(double time) const {
  dvec3 result = rest_;
  for (const auto& [layer, still, curves] : inputs_) {
    dvec3 value = still;
    for (int axis = 0; axis < 3; ++axis) {
      if (!curves[axis].empty()) value[axis] = curves[axis].at(time);
    }
    if (layer->mode == Layer::Mode::replace) {
      result = value;
      continue;
    }
    const double weight = std::clamp((layer->weight.empty() ? layer->percent : layer->weight.at(time)) / 100, 0.0, 1.0);
    const bool adds = layer->mode == Layer::Mode::add;
    if (rotation_ && layer->whole_rotations) {
      const glm::dquat below = from_euler(result, rotation_order);
      const glm::dquat own = from_euler(value, rotation_order);
      result = to_euler(glm::normalize(glm::slerp(below, adds ? below * own : own, weight)), rotation_order);
    } else if (scale_ && layer->multiplies_scales) {
      result = power(result, adds ? 1 : 1 - weight) * power(value, weight);
    } else {
      result = result * (adds ? 1 : 1 - weight) + value * weight;
    }
  }
  return result;
}

void Animated::add_moments(Import& import, double start, double stop, std::vector<Moment>& moments) const {
  for (const Input& input : inputs_) {
    input.layer->weight.add_moments(import, start, stop, moments);
    for (const Curve& curve : input.curves) curve.add_moments(import, start, stop, moments);
  }
}

Take::Take(Import& import, const Document& document, const Object& of)
    : stack(&of), import_(&import), document_(&document) {
  const std::vector<const Object*> layers = of.inputs_of("AnimationLayer");
  const auto is_solo = [](const Object* layer) { return layer->number("Solo", 0) != 0; };
  const bool any_solo = std::ranges::any_of(layers, is_solo);
  for (const Object* layer : layers) {
    if (layer->number("Mute", 0) == 0 && (!any_solo || is_solo(layer) || layer == layers.front())) add_layer(*layer);
  }
  if (!layers_.empty()) layers_.front().mode = Animated::Layer::Mode::replace;
  find_span();
}

void Take::add_layer(const Object& layer) {
  using Mode = Animated::Layer::Mode;
  const double mode = layer.number("BlendMode", 0);
  layers_.push_back({mode == 0   ? Mode::add
                     : mode == 2 ? Mode::mix
                                 : Mode::replace,
                     layer.number("RotationAccumulationMode", 0) == 0, layer.number("ScaleAccumulationMode", 0) == 0,
                     layer.number("Weight", 100)});
  for (const Object* curves : layer.inputs_of("AnimationCurveNode")) {
    const auto curve =
        std::ranges::find(curves->inputs, "AnimationCurve", [](const Link& link) { return link.object->kind; });
    const bool has_curve = curve != curves->inputs.end();
    import_->reserve(curves->outputs.size(), sizeof(Binding));
    for (const auto& [object, property] : curves->outputs) {
      if (property.empty()) continue;
      bindings_[object].push_back({property, layers_.size() - 1, curves});
      if (has_curve) keyed_.insert(object);
      if (has_curve && object == &layer && property == "Weight")
        layers_.back().weight = Curve(*import_, *document_, *curve->object);
    }
  }
}

/// The span that it states, or else that of its keys.
void Take::find_span() {
  for (const std::string kind : {"Local", "Reference"}) {
    start = stack->number(kind + "Start", 0) / document_->ticks_per_second;
    stop = stack->number(kind + "Stop", 0) / document_->ticks_per_second;
    if (!std::isfinite(stop - start)) fail(ErrorCode::bad_file, "its start or its stop is not finite");
    if (stop > start) return;
  }
  int64_t first = std::numeric_limits<int64_t>::max();
  int64_t last = std::numeric_limits<int64_t>::min();
  for (const auto& [object, bindings] : bindings_) {
    for (const Binding& binding : bindings) {
      for (const Link& curve : binding.curves->inputs) {
        for (const int64_t tick : (*curve.object)["KeyTime"].numbers<int64_t>(*import_)) {
          first = std::min(first, tick);
          last = std::max(last, tick);
        }
      }
    }
  }
  start = first <= last ? static_cast<double>(first) / document_->ticks_per_second : 0;
  stop = first <= last ? static_cast<double>(last) / document_->ticks_per_second : 0;
}

Animated Take::animated(const Object& object, std::string_view property, dvec3 absent) const {
  Animated result;
  result.rest_ = object.vector(property, absent);
  result.rotation_ = property == "Lcl Rotation";
  result.scale_ = property == "Lcl Scaling";
  const auto bindings = bindings_.find(&object);
  if (bindings == bindings_.end()) return result;
  for (const auto& [bound, layer, curves] : bindings->second) {
    if (bound != property) continue;
    import_->reserve(1, sizeof(Animated::Input));
    const bool adds = layers_[layer].mode == Animated::Layer::Mode::add;
    const dvec3 neutral = adds ? dvec3(result.scale_ && layers_[layer].multiplies_scales ? 1 : 0) : result.rest_;
    const double lone = curves->number(fmt::format("d|{}", property), neutral.x);
    Animated::Input input{
        &layers_[layer],
        {curves->number("d|X", lone), curves->number("d|Y", neutral.y), curves->number("d|Z", neutral.z)}};
    for (const auto& [curve, part] : curves->inputs) {
      if (curve->kind != "AnimationCurve") continue;
      input.curves.at(part == "d|Y" ? 1 : part == "d|Z" ? 2 : 0) = Curve(*import_, *document_, *curve);
    }
    result.inputs_.push_back(std::move(input));
  }
  return result;
}

}  // namespace throng::formats::fbx
