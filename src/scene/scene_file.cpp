// Reads, checks and writes a whole scene.
#include "base/files.hpp"
#include "base/srgb.hpp"
#include "scene/forms.hpp"
#include "scene/shot_data.hpp"

namespace throng {
namespace {

using scene::Where;

/// What shows only across entries.
void check_entries(const Scene& scene) {
  const Where top(scene.origin);
  scene::HeadCount heads;
  std::set<std::string_view> names;
  for (size_t i = 0; i < scene.crowds.size(); ++i) {
    const scene::Crowd& crowd = scene.crowds[i];
    const Where where = top["crowds"].at(i);
    if (!crowd.name.empty() && !names.insert(crowd.name).second)
      where["name"].reject("another crowd is named \"{}\"", crowd.name);
    heads.add(where, crowd.count.value_or(0));
    // These leave places empty, so the equipment is counted once the crowd has been laid out.
    if (crowd.layout && (crowd.layout->occupancy < 1 || crowd.layout->sections || crowd.layout->on)) continue;
    for (const scene::Equipment& item : crowd.equipment)
      heads.add(where["equipment"], static_cast<uint64_t>(item.share * crowd.count.value_or(0)));
  }
  for (size_t i = 0; i < scene.layers.size(); ++i) heads.add(top["layers"].at(i), scene.layers[i].count.value_or(0));
}

nlohmann::ordered_json written(Scene scene, const std::filesystem::path& way_back) {
  scene::Pass pass{.way_back = way_back == "." ? "" : way_back};
  for (const scene::NamedFigure& figure : scene.figures) pass.figure_names.insert(figure.name);
  scene::Value value{pass, Where(scene.origin)};
  whole_scene(value, scene);
  check_entries(scene);
  return std::move(value.out);
}

Scene scene_in(const Json& root, const std::filesystem::path& path) {
  if (root["asset"] && !root["version"]) root.reject("this is a glTF model, not a scene. Give it the extension .gltf");
  if (!root["version"]) root.reject("a scene file needs \"version\": {}", scene::version);
  check_version(root["version"], "scene", scene::version);
  Scene scene{.origin = {path}};
  const scene::Pass pass{&scene.origin};
  scene::Value value{pass, Where(scene.origin), root};
  const Result<void> read = guarded([&] {
    whole_scene(value, scene);
    check_entries(scene);
  });
  // No file has been opened, so a name that is not found is a mistake in this one.
  if (!read && read.error().code == ErrorCode::not_found) throw Exception({ErrorCode::bad_file, read.error().message});
  read.value();
  return scene;
}

/// Each with the top-level key that it goes under.
std::vector<std::pair<std::string, std::string>> entries_of(const Scene& additions) {
  using nlohmann::ordered_json;
  const auto on_one_line = [](const ordered_json& value) {
    std::string text = value.dump(0, ' ', false, ordered_json::error_handler_t::replace);
    for (size_t at = 0; (at = text.find('\n', at)) != std::string::npos;)
      text.replace(at, 1, text[at - 1] == ',' ? " " : "");
    return text;
  };
  const ordered_json all =
      written({.areas = additions.areas, .lines = additions.lines, .cameras = additions.cameras}, {});
  std::vector<std::pair<std::string, std::string>> entries;
  for (const char* key : {"areas", "lines"}) {
    const ordered_json shapes = all.value(key, ordered_json::object());
    for (const auto& [name, shape] : shapes.items())
      entries.emplace_back(key, on_one_line(name) + ": " + on_one_line(shape));
  }
  const ordered_json cameras = all.value("cameras", ordered_json::array());
  for (const ordered_json& camera : cameras.is_array() ? cameras : ordered_json::array({cameras}))
    entries.emplace_back("cameras", on_one_line(camera));
  return entries;
}

}  // namespace

Result<Scene> read_scene(const std::filesystem::path& path) {
  return guarded(path.string(), [&] { return scene_in(Json::read_handwritten(path, limits::scene_bytes), path); });
}

Result<Scene> parse_scene(std::string_view text, const std::filesystem::path& path) {
  return guarded(path.string(), [&] {
    if (text.size() > limits::scene_bytes)
      fail(ErrorCode::over_limit, "it has {} bytes, and the limit is {}", text.size(), limits::scene_bytes);
    return scene_in(Json::parse_handwritten(std::string(text)), path);
  });
}

Result<void> check_scene(const Scene& scene) {
  return guarded(scene.origin.file.string(), [&] { written(scene, {}); });
}

Result<void> write_scene(const Scene& scene, const std::filesystem::path& path) {
  return guarded(path.string(), [&] {
    const auto folder_of = [](const std::filesystem::path& file) { return absolute(file.parent_path() / "."); };
    const nlohmann::ordered_json all = written(scene, proximate(folder_of(scene.origin.file), folder_of(path)));
    try {
      write_file_atomically(path, all.dump(2) + "\n");
    } catch (const nlohmann::json::type_error&) {
      fail(ErrorCode::invalid_argument, "some of the scene's text is not UTF-8");
    }
  });
}

Result<std::string> entries_as_text(const Scene& additions) {
  return guarded([&] {
    std::string text;
    for (const auto& [key, entry] : entries_of(additions)) text += (text.empty() ? "" : ",\n") + entry;
    return text;
  });
}

Result<void> add_to_scene(const std::filesystem::path& path, const Scene& additions) {
  return guarded(path.string(), [&] {
    const std::vector<uint8_t> bytes = read_file(path, limits::scene_bytes);
    std::string text(bytes.begin(), bytes.end());
    Scene wanted = scene_in(Json::parse_handwritten(text), path);
    for (const auto& [key, entry] : entries_of(additions))
      text = with_entry(std::move(text), key, key == "cameras" ? Json::Kind::list : Json::Kind::object, entry);
    std::ranges::copy(additions.areas, std::back_inserter(wanted.areas));
    std::ranges::copy(additions.lines, std::back_inserter(wanted.lines));
    for (const scene::Camera& camera : additions.cameras) {
      if (camera.name && std::ranges::count(wanted.cameras, camera.name, &scene::Camera::name) > 0)
        fail(ErrorCode::invalid_argument, "another camera is named \"{}\"", *camera.name);
      wanted.cameras.push_back(camera);
    }
    if (text.size() > limits::scene_bytes) fail(ErrorCode::over_limit, "it would pass {} bytes", limits::scene_bytes);
    if (scene_in(Json::parse_handwritten(text), path) != wanted)
      fail(ErrorCode::internal, "the edit would not give the scene that was asked for");
    write_file_atomically(path, text);
  });
}

Colour srgb(uint32_t code) {
  const auto linear = [code](int shift) { return from_srgb(static_cast<float>(code >> shift & 0xFF) / 255); };
  return {linear(16), linear(8), linear(0)};
}

}  // namespace throng
