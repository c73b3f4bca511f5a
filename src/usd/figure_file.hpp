// The layer that holds one figure. A member is a reference to its mesh, a pose and an outfit, which are each here once.
#pragma once

#include "usd/materials.hpp"
#include "usd/skin.hpp"

namespace throng::usd {

/// Triangles of nearly one colour, which a primvar can then set for each instance.
struct Dye {
  uint32_t role = 0;
  vec3 colour{};
};

class FigureFile {
 public:
  FigureFile(const Figure& figure, const std::string& stem, const ExportOptions& options,
             exports::StagedFolder& folder);

  [[nodiscard]] const FigureData& data() const { return *job_.figure; }
  /// Whether pictures give any of its colour, which no primvar can then change.
  [[nodiscard]] bool is_textured() const;
  [[nodiscard]] Bounds reach() const { return job_.reach(); }
  /// Into how many steps a clip must be cut, for the nearest to stand for any moment.
  [[nodiscard]] uint32_t steps(uint32_t clip);

  // Each adds a prim unless it is there already, and returns its path.

  /// Blends the clips' vertices. It has no gestures or gazes.
  std::string posed(std::span<const ClipShare> shares);
  /// Its first clip, over these frames.
  std::string looping(uint32_t first_frame, uint32_t last_frame, double fps);
  std::pair<std::string, Skin> skinned(std::optional<uint32_t> gaze_mask);
  std::string dressed(const Outfit& outfit, bool is_glass = false);
  /// Its colours are the primvars dye0, dye1 and so on.
  std::string dyed(uint32_t variant);
  [[nodiscard]] std::span<const Dye> dyes(uint32_t variant) const { return dyes_.at(variant); }

  /// Makes `prim` an instance.
  void place(Prim& prim, const std::string& pose, const std::string& outfit) const;
  void write(std::string_view header);

 private:
  struct Subset {
    Paint paint;
    std::vector<uint32_t> faces;
  };
  /// Runs `fill` on a new prim, if the key is new.
  std::string once(std::string_view kind, const std::string& key, const std::function<void(Prim&)>& fill);
  [[nodiscard]] std::vector<kernel::PosedVertex> vertices(std::span<const ClipShare> shares) const;
  /// By material, and with `shades` above zero, by colour, told apart in so many steps for each channel.
  [[nodiscard]] std::vector<Subset> subsets(uint32_t variant, float shades) const;
  Prim& bind(Prim& top, std::span<const Subset> subsets, const Outfit& outfit);

  Figure figure_;
  exports::Job job_;
  uint32_t level_;
  std::string file_;
  exports::StagedFolder* folder_;
  Materials materials_;
  std::vector<exports::Primitive> primitives_;
  Prim root_;
  std::map<std::pair<std::string, std::string>, std::string> paths_;
  std::map<uint32_t, std::vector<Dye>> dyes_;
  std::map<uint32_t, uint32_t> steps_;
};

}  // namespace throng::usd
