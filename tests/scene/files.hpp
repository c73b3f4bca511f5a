// Writes scene files, with a small set beside them.
#pragma once

#include <fmt/core.h>

#include <nlohmann/json.hpp>

#include "support/support.hpp"
#include "throng/shot.hpp"

namespace throng::test {

using nlohmann::json;

inline const std::filesystem::path project = THRONG_PROJECT_DIR;

/// Scenes that use every key between them.
inline std::vector<json> scenes_with_every_key() {
  const json shared = json::parse(R"({"position": [0, 0, 0], "heading": 5, "on": "Floor", "max_slope": 9, "facing": 1,
                                      "turn": 2, "offset": [0, 0, 0], "sections": "*", "occupancy": 1})");
  const json moving =
      json::parse(R"({"position": [0, 0, 0], "rotate": 1, "to": [1, 0, 0], "period": 2, "colour": "#FFFFFF"})");
  std::vector<json> scenes = json::parse(R"json([
    {"$schema": "", "title": "t", "duration": 1, "time": 1, "exposure": 1, "bloom": 1, "shutter": 1, "background": "sky.png",
     "sky": {"zenith": "#000000", "horizon": "#000000", "panorama": "sky.png", "heading": 1, "strength": 2},
     "occlusion": {"contact": 1, "sky": 1},
     "lamps": [{"position": [0, 1, 0], "colour": "#000000", "strength": 1, "target": [0, 0, 0], "angle": 9, "softness": 1,
                "range": 1, "shadows": false}],
     "light": {"azimuth": 1, "elevation": 1, "size": 1, "sun": "#000000", "strength": 1, "sky": "#000000", "bounce": "#000000"},
     "fog": {"start": 1, "end": 2, "colour": "#000000"}, "ground": {"colour": "#000000", "height": 0, "grain": 0, "matte": "none"},
     "cameras": [{"name": "a", "eye": [1, 1, 1], "target": [0, 0, 0], "fov": 9, "f_stop": 2, "focus": 1,
                  "path": [{"time": 0, "eye": [1, 1, 1], "target": [0, 0, 0], "fov": 9, "f_stop": 2, "focus": 1}]}]},
    {"set": {"model": "set.gltf", "unit": "m", "up": "y", "glass": "stone", "hide": "Floor",
             "hold_out": "Floor", "catch_shadows": "Floor", "lamps": 2}},
    {"figures": {"a": {"model": "builtin:box", "recipe": "recipe.json", "height": 1, "rotate": 9},
                 "b": {"model": "builtin:pedestrian", "clips_from": "builtin:spectator"}},
     "layers": [{"figures": "a", "count": 1, "layout": {}, "seed": 1, "scale": 1, "mirror": true, "colours": {}}]},
    {"crowds": [{"figure": "builtin:blocky", "count": 1, "layout": {}, "seed": 1, "scale": 1, "clips": 0, "speed": 1,
       "name": "fans", "in_step": true, "travel": false, "colours": {}, "tint": "#000000", "variants": "default", "shadows": "none",
       "equipment": [{"figure": "builtin:box", "socket": "head", "share": 1, "position": [0, 0, 0], "rotate": 1,
                      "scale": 1, "colours": {}, "tint": "#000000", "variants": "default", "lamp": {}}],
       "reactions": [{"clip": 0, "start": 0, "length": 1, "sweep": 1, "every": 9, "sections": 0, "share": 1}],
       "gestures": [{"clip": 0, "mask": "upper", "share": 1, "weight": 1, "start": 0, "length": 1}],
       "look_at": {"target": [0, 0, 0], "mask": "head", "aim": true, "share": 1, "start": 0, "length": 1}}]},
    {"crowds": [{"figure": "builtin:blocky", "count": 1, "look_at": {"path": [{"time": 0, "target": [0, 0, 0]}]}}]},
    {"crowds": [{"figure": "builtin:box", "swarm": {"position": [0, 0, 0], "size": [9, 9, 9], "target": [0, 0, 0],
       "on_ground": true, "speed": 1, "acceleration": 1, "body_radius": 1, "neighbour_radius": 1,
       "separation_radius": 1, "separation": 1, "alignment": 1, "cohesion": 1, "seeking": 1, "avoidance": 1,
       "look_ahead": 1, "banking": 1}}]},
    {"floor": {"wkt": "POLYGON ((0 0, 9 0, 9 9, 0 9))", "height": 1},
     "areas": {"a": {"wkt": "POLYGON ((0 0, 4 0, 4 4, 0 4))", "height": 1}}, 
     "lines": {"l": "LINESTRING (0 0, 1 1)", "m": {"wkt": "LINESTRING (0 1, 1 1)", "height": 1}},
     "doors": [{"area": "a", "closes": 5, "opens": 6, "velocity": [1, 1]}],
     "crowds": [{"figures": "builtin:pedestrian", "layout": {"area": "a"}, "colour_by": "goal",
       "walk": {"repeat": true, "speed": 1, "preset": "design", "rate": 1, "start": 1, "delay": 1, "groups": 2,
         "route": [{"area": "a", "wait": true, "clip": "sit", "count": 1, "seats": {"position": [2, 1, -2]}}, {"area": "a", "wander": [1, 2]},
                   {"area": "a", "queue": 1, "pick": "any"}]}}]},
    {"crowds": [{"figure": "builtin:box", "colour_column": "x",
                 "recording": {"file": "c.txt", "fps": 1, "unit": "m", "up": "z", "columns": "id,frame,x,y"}}]},
    {"floor": {"file": "floor.wkt"},
     "crowds": [{"figure": "builtin:box", "walk": {"arrivals": "b.csv", "decimal": "."}}]},
    {"set": {"model": "set.gltf"}, "crowds": [{"figure": "builtin:box", "walk": {}}],
     "areas": {"all": {"nodes": "Floor"}},
     "floor": {"nodes": "Floor", "ignore": [], "max_slope": 9, "step_height": 0.2, "headroom": 2, "voxel": 1,
               "within": "POLYGON ((0 0, 2 0, 2 2, 0 2))"}}])json");
  for (json layout : json::parse(R"([
         {"kind": "scatter", "radius": 2, "clearing": 1, "spacing": 1}, {"size": 2}, {"kind": "bowl"},
         {"kind": "lattice", "columns": 1, "spacing": 1, "jitter": 0}, {"kind": "seats", "nodes": "Floor"},
         {"kind": "formation", "columns": 1, "spacing": 1, "jitter": 0, "shape": "wedge", "units": 1, "gap": 1},
         {"kind": "csv", "file": "a.csv", "unit": "m", "up": "z", "decimal": ".",
          "headers": {"x": "a", "y": "b", "z": "c", "heading": "d", "section": "e"}}])")) {
    layout.update(shared);
    scenes.push_back({{"set", {{"model", "set.gltf"}}}, {"crowds", {{"figure", "builtin:box"}, {"layout", layout}}}});
  }
  for (json obstacle : json::parse(R"([{"kind": "box", "size": [1, 1, 1]}, {"kind": "sphere", "radius": 1},
                                       {"kind": "capsule", "radius": 1, "length": 1}])")) {
    obstacle.update(moving);
    scenes.push_back({{"obstacles", obstacle}});
  }
  for (json& scene : scenes) scene["version"] = 1;
  return scenes;
}

class SceneFolder {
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

  std::filesystem::path write(const std::string& text) {
    write_text(scratch / "scene.json", text);
    return scratch / "scene.json";
  }

  Scratch scratch;
  std::string warnings;
};

}  // namespace throng::test
