// Exact poses. The skeleton and the mesh are an instance, which takes its animation from the member above it.
#include <numeric>

#include "base/parallel.hpp"
#include "usd/troupe.hpp"

namespace throng::usd {
namespace {

class Skeletons final : public TroupeWriter {
 public:
  Skeletons(Prim& parent, Troupe troupe) : troupe_(std::move(troupe)), skin_(troupe_.file->skinned(troupe_.gaze_mask)) {
    FigureFile& file = *troupe_.file;
    for (size_t i = 0; i < troupe_.places.size(); ++i) {
      Prim& root = parent.add("SkelRoot", fmt::format("member_{}", troupe_.numbers[i]));
      Prim& pose = root.add("SkelAnimation", "pose");
      pose.set("uniform token[] joints = {}", skin_.second.animated_joints());
      root.apply("SkelBindingAPI");
      root.set("rel skel:animationSource = <{}>", pose.path);
      root.set("float3[] extent = {}", text(file.reach()));
      root.set(R"(uniform token[] xformOpOrder = ["xformOp:translate", "xformOp:orient", "xformOp:scale"])");
      file.place(root.add("Xform", "body"), skin_.first, file.dressed(troupe_.outfits[troupe_.wears[i]]));
      actors_.push_back({&root,
                         {&root.animate("token visibility"), &root.animate("double3 xformOp:translate"),
                          &root.animate("quatf xformOp:orient"), &root.animate("float3 xformOp:scale"),
                          &pose.animate("float3[] translations"), &pose.animate("quatf[] rotations"),
                          &pose.animate("half3[] scales")},
                         {troupe_.places[i], true, {{{file.data().rest_clip()}}}}});
    }
    for (const Item& item : troupe_.items) {
      for (const auto& [member, outfit] : item.bearers) {
        Prim& held = actors_[member].root->add("Xform", item.name);
        held.set(R"(uniform token[] xformOpOrder = ["xformOp:transform"])");
        item.file->place(held.add("Xform", "body"), item.pose, item.file->dressed(outfit));
        actors_[member].samples.push_back(&held.animate("matrix4d xformOp:transform"));
        actors_[member].items.push_back(&item);
      }
    }
  }

  size_t add_frame(uint32_t frame, std::span<const Stance> stances) override {
    std::vector<size_t> bytes(actors_.size());
    parallel_for(actors_.size(), [&](size_t i) {
      Actor& actor = actors_[i];
      // Whoever is hidden stays as they were, so that motion blur draws no streak.
      if (!stances[i].hidden) actor.shown = stances[i];
      std::vector<std::string> values = values_of(actor, stances[i].hidden);
      for (size_t n = 0; n < values.size(); ++n) bytes[i] += actor.samples[n]->add(frame, std::move(values[n]));
    });
    return std::reduce(bytes.begin(), bytes.end());
  }

 private:
  struct Actor {
    Prim* root;
    std::vector<Samples*> samples;
    Stance shown;
    std::vector<const Item*> items;
  };

  /// In the order of its samples.
  [[nodiscard]] std::vector<std::string> values_of(const Actor& actor, bool hidden) const {
    const FigureData& figure = troupe_.file->data();
    const auto& [position, rotation, scale] = actor.shown.place;
    const std::vector<Transform> locals = skin_.second.pose(actor.shown.mix);
    std::vector<std::string> values{
        hidden ? "\"invisible\"" : "\"inherited\"",
        fmt::format("({},{},{})", position.x, position.y, position.z),
        text(to_glm(rotation)),
        text(to_glm(scale)),
        list(locals, [](const Transform& one) { return to_glm(one.position); }),
        list(locals, [](const Transform& one) { return glm::normalize(to_glm(one.rotation)); }),
        list(locals, [](const Transform& one) { return to_glm(one.scale); })};
    const std::vector<mat4> joints = joint_matrices(figure, std::span(locals).first(figure.rig.joints.size()));
    for (const Item* item : actor.items)
      values.push_back(text(glm::dmat4(bone_from_joints(figure, joints, item->bone) * item->offset)));
    return values;
  }

  Troupe troupe_;
  std::pair<std::string, Skin> skin_;
  std::vector<Actor> actors_;
};

}  // namespace

std::unique_ptr<TroupeWriter> write_skeletons(Prim& parent, Troupe troupe) {
  return std::make_unique<Skeletons>(parent, std::move(troupe));
}

}  // namespace throng::usd
