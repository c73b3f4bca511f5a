#include "usd/figure_file.hpp"

#include "base/failure.hpp"

namespace throng::usd {
namespace {

using exports::fraction;
using kernel::PosedVertex;
using std::views::iota;

constexpr size_t most_dyes = 32;
constexpr float most_poses_a_second = 60;
constexpr float pose_tolerance = 0.004F;  ///< Of the figure's size.
constexpr float glass_opacity = 0.25F;

/// The attributes of a mesh that a pose sets, and their values.
constexpr std::array pose_attributes{"point3f[] points", "normal3f[] normals", "float3[] extent"};
std::array<std::string, 3> pose_values(std::span<const PosedVertex> vertices) {
  Bounds bounds;
  for (const PosedVertex& vertex : vertices) bounds.add(vertex.position);
  if (!is_finite(bounds.size())) fail(ErrorCode::bad_file, "a vertex has a number that is not finite");
  return {list(vertices, std::mem_fn(&PosedVertex::position)),
          list(vertices, [](const PosedVertex& vertex) { return glm::round(vertex.normal * 1e3F) / 1e3F; }),
          text(bounds)};
}

void set_pose(Prim& mesh, std::span<const PosedVertex> vertices) {
  const std::array values = pose_values(vertices);
  for (size_t i = 0; i < values.size(); ++i) mesh.set("{} = {}", pose_attributes[i], values[i]);
}

}  // namespace

FigureFile::FigureFile(const Figure& figure, const std::string& stem, const ExportOptions& options,
                       exports::StagedFolder& folder)
    : figure_(figure),
      job_(exports::Job::of(FigureData::of(figure), options)),
      level_(job_.levels.front().index),
      file_(stem + ".usda"),
      folder_(&folder),
      materials_(data(), stem, options.max_texture_px, folder),
      primitives_(exports::Surfaces(data(), level_).primitives()) {
  std::vector<uint32_t> corners;
  for (const exports::Primitive& primitive : primitives_)
    std::ranges::copy(primitive.corners, std::back_inserter(corners));
  Prim& mesh = root_.add("Xform", "Shape").add("Mesh", "mesh");
  mesh.set("uniform token subdivisionScheme = \"none\"");
  mesh.set("uniform bool doubleSided = {}",
           std::ranges::any_of(primitives_, [](const exports::Primitive& one) { return one.part.double_sided; }));
  mesh.set("int[] faceVertexCounts = {}", list(std::vector(corners.size() / 3, 3U)));
  mesh.set("int[] faceVertexIndices = {}", list(corners));
  const exports::Surfaces surfaces(data(), level_);
  for (uint32_t set = 0; set < surfaces.uv_sets() && !data().textures.empty(); ++set) {
    // USD counts up the picture.
    const auto st = [&](uint32_t vertex) { return vec2(0, 1) + vec2(1, -1) * surfaces.uv(vertex, set); };
    mesh.set("texCoord2f[] primvars:st{} = {} (interpolation = \"vertex\")", set == 0 ? "" : "1",
             list(iota(0U, job_.levels.front().vertices), st));
  }
}

bool FigureFile::is_textured() const {
  return (data().features & (kernel::feature_base_map | kernel::feature_role_mask)) != 0;
}

uint32_t FigureFile::steps(uint32_t clip) {
  const auto [entry, is_new] = steps_.try_emplace(clip, 1);
  if (!is_new || clip >= data().clips.size()) return entry->second;
  const exports::ExportedClip& info = job_.clips[clip];
  float fastest = 0;
  std::vector<PosedVertex> before = vertices(std::array{ClipShare{clip, 0}});
  for (uint32_t frame = 1; frame <= info.intervals; ++frame) {
    std::vector<PosedVertex> now = vertices(std::array{ClipShare{clip, fraction(frame, info.intervals)}});
    for (size_t i = 0; i < now.size(); ++i)
      fastest = std::max(fastest, glm::distance(now[i].position, before[i].position));
    before = std::move(now);
  }
  const float wanted = fastest * static_cast<float>(info.intervals) / (2 * pose_tolerance * job_.diagonal());
  return entry->second = static_cast<uint32_t>(
             std::fmin(std::fmax(std::ceil(wanted), 1.0F), exports::intervals_at(info, most_poses_a_second)));
}

std::string FigureFile::once(std::string_view kind, const std::string& key, const std::function<void(Prim&)>& fill) {
  const auto [entry, is_new] = paths_.try_emplace({std::string(kind), key});
  if (!is_new) return entry->second;
  Prim& prim = root_.add("Xform", fmt::format("{}_{}", kind, paths_.size()));
  fill(prim);
  return entry->second = prim.path;
}

std::vector<PosedVertex> FigureFile::vertices(std::span<const ClipShare> shares) const {
  std::vector sums(job_.levels.front().vertices, PosedVertex{vec3(0), vec3(0)});
  for (uint32_t i = 0; i < sums.size(); ++i) {
    for (const auto& [clip, phase, weight] : shares) {
      const PosedVertex share = job_.posed(level_, {clip, phase}, i);
      sums[i] = {sums[i].position + weight * share.position, sums[i].normal + weight * share.normal};
    }
    sums[i].normal = normalize_or(sums[i].normal, {0, 1, 0});
  }
  return sums;
}

std::string FigureFile::posed(std::span<const ClipShare> shares) {
  const std::string key = list(shares, [](const ClipShare& one) { return vec3(one.clip, one.phase, one.weight); });
  return once("Pose", key, [&](Prim& pose) { set_pose(pose.add("", "mesh"), vertices(shares)); });
}

std::string FigureFile::looping(uint32_t first_frame, uint32_t last_frame, double fps) {
  const double duration = job_.clips.front().duration;
  if (duration <= 0 || steps(0) == 1) return posed(std::array{ClipShare{}});
  return once("Loop", {}, [&](Prim& pose) {
    Prim& mesh = pose.add("", "mesh");
    for (const char* attribute : pose_attributes) mesh.animate(attribute);
    for (uint32_t frame = first_frame; frame <= last_frame; ++frame) {
      std::array values =
          pose_values(vertices(std::array{ClipShare{0, static_cast<float>(glm::fract(frame / fps / duration))}}));
      size_t i = 0;
      for (Samples& samples : mesh.animated) samples.add(frame, std::move(values[i++]));
    }
  });
}

std::pair<std::string, Skin> FigureFile::skinned(std::optional<uint32_t> gaze_mask) {
  const Skin skin(job_, figure_.joints(), gaze_mask);
  const auto fill = [&](Prim& top) {
    std::vector<PosedVertex> points;
    for (uint32_t i = 0; i < job_.levels.front().vertices; ++i) points.push_back(job_.bound(level_, i));
    Prim& mesh = top.add("", "mesh");
    set_pose(mesh, points);
    skin.describe(top, mesh);
  };
  return {once("Skin", gaze_mask ? text(*gaze_mask) : "", fill), skin};
}

std::vector<FigureFile::Subset> FigureFile::subsets(uint32_t variant, float shades) const {
  const exports::Surfaces surfaces(data(), level_, variant);
  std::vector<Subset> all;
  uint32_t face = 0;
  for (const auto& [material, role, part, corners] : primitives_) {
    std::map<std::array<float, 3>, size_t> by_shade;
    for (size_t i = 0; i < corners.size(); i += 3, ++face) {
      const vec4 colour =
          (surfaces.colour(corners[i]) + surfaces.colour(corners[i + 1]) + surfaces.colour(corners[i + 2])) / 3.0F;
      const vec3 shade = glm::round(glm::sqrt(vec3(colour)) * shades);
      const auto [entry, is_new] = by_shade.try_emplace({shade.r, shade.g, shade.b}, all.size());
      if (is_new) all.push_back({{surfaces.finish(material), role, part.cutout}});
      Subset& subset = all[entry->second];
      subset.faces.push_back(face);
      subset.paint.colour += (colour - subset.paint.colour) / static_cast<float>(subset.faces.size());
    }
  }
  return all;
}

Prim& FigureFile::bind(Prim& top, std::span<const Subset> subsets, const Outfit& outfit) {
  Prim& looks = top.add("Scope", "materials");
  Prim& mesh = top.add("", "mesh");
  mesh.set("uniform token subsetFamily:materialBind:familyType = \"partition\"");
  Names names;
  for (const auto& [paint, faces] : subsets) {
    Prim& material = looks.add("Material", names(paint.role > 0 ? data().roles[paint.role - 1] : "material"));
    materials_.describe(material, paint, outfit);
    Prim& subset = mesh.add("GeomSubset", material.name);
    subset.apply("MaterialBindingAPI");
    subset.set("uniform token elementType = \"face\"");
    subset.set("uniform token familyName = \"materialBind\"");
    subset.set("int[] indices = {}", list(faces));
    subset.set("rel material:binding = <{}>", material.path);
  }
  return mesh;
}

std::string FigureFile::dressed(const Outfit& outfit, bool is_glass) {
  std::string key = text(vec4(std::bit_cast<vec3>(outfit.tint), 2 * outfit.variant + (is_glass ? 1 : 0)));
  for (const auto& [role, colour] : outfit.colours) key += text(vec4(std::bit_cast<vec3>(colour), role));
  return once("Outfit", key, [&](Prim& top) {
    const exports::Surfaces surfaces(data(), level_, outfit.variant);
    std::vector<Subset> painted = subsets(outfit.variant, 0);
    std::vector<vec3> colours(job_.levels.front().vertices);
    bool varies = false;
    for (size_t i = 0; i < painted.size(); ++i) {
      Paint& paint = painted[i].paint;
      for (const uint32_t vertex : primitives_[i].corners) {
        colours[vertex] = outfit.on(surfaces.colour(vertex), paint.role, data());
        if (!paint.finish.colour_map && surfaces.colour(vertex) != surfaces.colour(primitives_[i].corners.front()))
          paint.primvar = "displayColor";
      }
      varies = varies || !paint.primvar.empty();
      if (is_glass) paint.finish.see_through = true, paint.colour.a = glass_opacity;
    }
    Prim& mesh = bind(top, painted, outfit);
    if (!varies) return;
    // Most figures have a few colours, on many vertices.
    std::map<std::string, uint32_t> known;
    std::vector<vec3> distinct;
    const std::string indices = list(colours, [&](vec3 colour) {
      const auto [entry, is_new] = known.try_emplace(text(colour), known.size());
      if (is_new) distinct.push_back(colour);
      return entry->second;
    });
    mesh.set("color3f[] primvars:displayColor = {} (interpolation = \"vertex\")", list(distinct));
    mesh.set("int[] primvars:displayColor:indices = {}", indices);
  });
}

std::string FigureFile::dyed(uint32_t variant) {
  return once("Dyes", text(variant), [&](Prim& top) {
    std::vector<Subset> painted;
    for (const float shades : {64.0F, 16.0F, 8.0F, 4.0F, 2.0F, 0.0F}) {
      if ((painted = subsets(variant, shades)).size() <= most_dyes) break;
    }
    for (Subset& subset : painted) {
      subset.paint.primvar = fmt::format("dye{}", dyes_[variant].size());
      dyes_[variant].push_back({subset.paint.role, subset.paint.colour});
    }
    bind(top, painted, {});
  });
}

void FigureFile::place(Prim& prim, const std::string& pose, const std::string& outfit) const {
  prim.instance(file_, std::array<std::string, 3>{pose, outfit, "/Shape"});
}

void FigureFile::write(std::string_view header) {
  folder_->add(file_, root_.layer(header));
}

}  // namespace throng::usd
