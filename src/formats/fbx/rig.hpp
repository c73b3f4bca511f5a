// FBX's models as the source's nodes: where each stands and whether it shows, at rest or in a take.
#pragma once

#include <map>
#include <span>

#include "formats/fbx/take.hpp"

namespace throng::formats::fbx {

class Rig {
 public:
  /// How a node takes its parent's scale, in the order of FBX's `InheritType`.
  enum class Inherit : uint8_t { along_own_axes, fully, not_at_all };

  struct Entry {
    const Object* model = nullptr;
    const Entry* parent = nullptr;
    uint32_t node = 0;
    Inherit inherit = Inherit::fully;
    /// The next node up whose scale multiplies this one's, axis by axis.
    const Entry* scaled_by = nullptr;
    bool uneven = false;   ///< That product may differ between axes.
    bool divides = false;  ///< A child divides by its scale.
    /// A node between it and its parent, which undoes an uneven scale. An even one needs none.
    std::optional<uint32_t> unscaler;
    const Entry* hidden_with = nullptr;  ///< The parent, if that hides it.
    bool hidden = false;                 ///< At rest and in every take.
    bool switches = false;               ///< Some take shows or hides it.
  };

  /// Adds the nodes to the source.
  Rig(Import& import, const Document& document, std::span<const Take> takes);
  Rig(const Rig&) = delete;
  Rig& operator=(const Rig&) = delete;
  ~Rig() = default;

  /// Null for an object that is no model.
  [[nodiscard]] const Entry* find(const Object* model) const;
  /// The `Visibility` of the node and of all that hide it. It shows while none of them is zero.
  [[nodiscard]] std::vector<Animated> switches_of(const Entry& entry, const Take& take) const;
  /// What moves a node's mesh, but not its children.
  [[nodiscard]] Transform geometric(const Entry& entry) const;
  uint32_t add_node(Node node) const;

  std::vector<Entry> entries;  ///< Parents first.

 private:
  friend class NodeMotion;

  void list_models();
  void survey(Entry& entry, std::span<const Take> takes) const;

  Import* import_;
  const Document* document_;
  std::map<const Object*, size_t> entry_of_;
};

inline bool is_shown(std::span<const Animated> switches, double time) {
  return std::ranges::all_of(switches, [&](const Animated& visibility) { return visibility.at(time).x != 0; });
}

/// One node's transform through one take.
class NodeMotion {
 public:
  struct Local {
    Transform node;
    Transform unscaler;
  };

  NodeMotion(const Rig& rig, const Rig::Entry& entry, const Take& take);

  [[nodiscard]] bool keyed() const;
  [[nodiscard]] std::vector<Moment> moments() const;
  [[nodiscard]] Local at(double time) const;

 private:
  enum Part : uint8_t {
    translation,
    rotation,
    scaling,
    pre_rotation,
    post_rotation,
    rotation_offset,
    rotation_pivot,
    scaling_offset,
    scaling_pivot,
    first_ancestor
  };

  const Rig* rig_;
  const Rig::Entry* entry_;
  const Take* take_;
  std::vector<Animated> parts_;  ///< Then the scales above, from the parent's up, where they count.
  glm::dquat pre_{1, 0, 0, 0};
  glm::dquat post_{1, 0, 0, 0};
};

}  // namespace throng::formats::fbx
