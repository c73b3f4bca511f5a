#include "formats/gltf_file.hpp"

#include <nlohmann/json.hpp>
#include <set>

namespace throng::test {
namespace {

using nlohmann::json;

std::string append(json& list, json item) {
  list.push_back(std::move(item));
  return std::to_string(list.size() - 1);
}

std::string word(size_t value) {
  return bytes_of<uint32_t>({static_cast<uint32_t>(value)});
}

}  // namespace

std::string png_of(const Image& image) {
  const Scratch folder;
  write_png(image, folder / "image.png").value();
  return read_text(folder / "image.png");
}

GltfFile::GltfFile()
    : json_(std::make_unique<json>(json::parse(R"({
    "asset": {"version": "2.0"}, "scenes": [{"nodes": [0]}], "nodes": [{"mesh": 0}],
    "meshes": [{"primitives": [{"attributes": {"POSITION": 0}}]}]})"))) {
  add("VEC3", {0, 0, 0, 1, 0, 0, 0, 1, 0});
}

GltfFile::GltfFile(const GltfFile& other) : json_(std::make_unique<json>(*other.json_)), buffer_(other.buffer_) {}

GltfFile::~GltfFile() = default;

GltfFile& GltfFile::set(std::string pointer, const std::string& text) {
  if (pointer.starts_with('@')) pointer.replace(0, 1, "/meshes/0/primitives/0");
  (*json_)[json::json_pointer(pointer)] = json::parse(text);
  return *this;
}

std::string GltfFile::add_view(const std::string& bytes, size_t stride) {
  json view{{"buffer", 0}, {"byteOffset", buffer_.size()}, {"byteLength", bytes.size()}};
  if (stride != 0) view["byteStride"] = stride;
  buffer_ += bytes + std::string(-bytes.size() % 4, '\0');
  (*json_)["buffers"][0]["byteLength"] = buffer_.size();
  return append((*json_)["bufferViews"], view);
}

std::string GltfFile::add_texture(const std::string& image_file) {
  const std::string image = append((*json_)["images"], {{"bufferView", std::stoi(add_view(image_file))}});
  return append((*json_)["textures"], {{"source", std::stoi(image)}});
}

std::string GltfFile::add_accessor(const std::string& type, int component, size_t numbers, const std::string& view,
                                   bool normalised) {
  const size_t width = type == "SCALAR" ? 1 : type == "MAT4" ? 16 : type.back() - '0';
  return append((*json_)["accessors"], {{"bufferView", std::stoi(view)},
                                        {"componentType", component},
                                        {"count", numbers / width},
                                        {"normalized", normalised},
                                        {"type", type}});
}

void GltfFile::animate(int node, const std::string& path, const std::vector<float>& times, const std::string& values,
                       const std::string& interpolation) {
  const json sampler{
      {"input", std::stoi(add("SCALAR", times))}, {"output", std::stoi(values)}, {"interpolation", interpolation}};
  json& clip = (*json_)["animations"][0];
  const int index = std::stoi(append(clip["samplers"], sampler));
  append(clip["channels"], {{"sampler", index}, {"target", {{"node", node}, {"path", path}}}});
}

std::string GltfFile::gltf(const std::string& buffer_uri) const {
  json copy = *json_;
  copy["buffers"][0]["uri"] = buffer_uri;
  return copy.dump(1);
}

std::string GltfFile::glb() const {
  std::string text = json_->dump();
  text.append(-text.size() % 4, ' ');
  const std::string chunks =
      word(text.size()) + "JSON" + text + word(buffer_.size()) + std::string("BIN\0", 4) + buffer_;
  return "glTF" + word(2) + word(12 + chunks.size()) + chunks;
}

std::vector<std::string> GltfFile::pointers() const {
  std::set<std::string> found;
  const json leaves = json_->flatten();
  for (const auto& leaf : leaves.items()) {
    for (std::string pointer = leaf.key(); !pointer.empty(); pointer.resize(pointer.rfind('/'))) found.insert(pointer);
  }
  return {found.begin(), found.end()};
}

Result<Source> GltfFile::read() const {
  write_text(folder / "model.glb", glb());
  return read_model(folder / "model.glb");
}

}  // namespace throng::test
