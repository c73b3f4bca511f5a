// Members of one figure, from a crowd or a layer, and the two ways to write them.
#pragma once

#include "usd/figure_file.hpp"

namespace throng::usd {

struct Stance {
  Transform place;  ///< From the troupe's origin.
  bool hidden = false;
  ClipMix mix;
};

struct Wearer {
  uint32_t member = 0;
  Outfit outfit;
};

/// Something that some of the members carry.
struct Item {
  std::string name;
  FigureFile* file = nullptr;
  std::string pose;
  uint32_t bone = 0;
  mat4 offset{};
  std::vector<Wearer> bearers;
};

struct Troupe {
  FigureFile* file = nullptr;
  std::vector<Transform> places;  ///< Where each is before it is first seen.
  std::vector<uint32_t> numbers;  ///< Each one's index in the scene's crowd.
  std::vector<Outfit> outfits;    ///< All that are worn,
  std::vector<uint32_t> wears;    ///< and which by each member.
  std::vector<Item> items;
  bool moves = false;
  bool walks = false;
  std::optional<uint32_t> gaze_mask;
};

class TroupeWriter {
 public:
  virtual ~TroupeWriter() = default;
  /// Returns how many bytes of samples it has added.
  virtual size_t add_frame(uint32_t frame, std::span<const Stance> stances) = 0;
  virtual void finish() {}
};

/// A SkelRoot for each member.
std::unique_ptr<TroupeWriter> write_skeletons(Prim& parent, Troupe troupe);
/// A PointInstancer for the members, and one for each item.
std::unique_ptr<TroupeWriter> write_instancers(Prim& parent, Troupe troupe);

}  // namespace throng::usd
