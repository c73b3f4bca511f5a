// Writes scene files, with a small set beside them, and stages them.
#pragma once

#include <fmt/core.h>

#include "demos/playing.hpp"
#include "scene_file/scene_file.hpp"

namespace throng::test {

class SceneFile : public Demo {
 protected:
  /// Meshes 0, 1 and 2 are a square from -1 to 1 in x and z that faces up: in stone, in red glass, and in clear glass.
  void write_set(const std::string& nodes, const std::string& more = "") {
    const std::array<float, 26> numbers{-1, 0, -1, -1, 0, 1, 1, 0, 1, -1, 0, -1, 1, 0, 1, 1, 0, -1,  // Corners.
                                        0,  4, 0,  1,  5, 8, 1, 5};  // Two times, and two positions.
    write_text(scratch / "set.bin", {reinterpret_cast<const char*>(numbers.data()), sizeof numbers});
    write_text(scratch / "set.gltf", R"({"asset": {"version": "2.0"},
      "buffers": [{"uri": "set.bin", "byteLength": 104}], "bufferViews": [{"buffer": 0, "byteLength": 104}],
      "accessors": [{"bufferView": 0, "componentType": 5126, "count": 6, "type": "VEC3"},
                    {"bufferView": 0, "byteOffset": 72, "componentType": 5126, "count": 2, "type": "SCALAR"},
                    {"bufferView": 0, "byteOffset": 80, "componentType": 5126, "count": 2, "type": "VEC3"}],
      "materials": [{"name": "stone", "pbrMetallicRoughness": {"metallicFactor": 0}},
                    {"alphaMode": "BLEND", "pbrMetallicRoughness": {"baseColorFactor": [1, 0, 0, 0.75]}},
                    {"extensions": {"KHR_materials_transmission": {"transmissionFactor": 1}}}],
      "meshes": [{"primitives": [{"attributes": {"POSITION": 0}, "material": 0}]},
                 {"primitives": [{"attributes": {"POSITION": 0}, "material": 1}]},
                 {"primitives": [{"attributes": {"POSITION": 0}, "material": 2}]}],
      "cameras": [{"type": "perspective", "perspective": {"yfov": 0.5, "znear": 0.25}}],)" +
                                         more + R"("nodes": [)" + nodes + "]}");
  }

  shows::Staging load_file(const std::filesystem::path& file) {
    static const Scratch bakes;
    return scene_file::load(file, wishes,
                            {.cache = bakes.path(), .warn = [this](std::string_view text) { warnings += text; }});
  }

  shows::Staging load(const std::string& text) {
    write_text(scratch / "scene.json", text);
    return load_file(scratch / "scene.json");
  }

  void stage(const shows::Staging& staging) {
    show.reset();
    now = {};
    show = shows::start(staging, renderer());
  }
  /// `keys` is all but the version.
  void stage(const std::string& keys) { stage(load(R"({"version": 1, )" + keys + "}")); }

  /// Empty if it loads.
  std::string complaint_about(const std::string& text) {
    try {
      load(text);
      return "";
    } catch (const Exception& failure) {
      return failure.what();
    }
  }

  /// Of all crowds, in order.
  std::vector<MemberState> members() {
    show->advance(now, {});
    const auto found = renderer().stage().find(WorldSphere{{}, 1e6}).value();
    renderer().update(now).value();
    std::vector<MemberState> states;
    for (const Member& member : found->value()) states.push_back(renderer().stage().member_state(member).value());
    return states;
  }

  Scratch scratch;
  std::string warnings;
};

}  // namespace throng::test
