#pragma once

#include <memory>
#include <nlohmann/json_fwd.hpp>
#include <string>
#include <vector>

#include "support/support.hpp"
#include "throng/formats.hpp"

namespace throng::test {

template <typename T>
std::string bytes_of(const std::vector<T>& values) {
  return {reinterpret_cast<const char*>(values.data()), values.size() * sizeof(T)};
}

std::string png_of(const Image& image);

/// A glTF file under construction. It starts as node 0 showing one triangle, (0 0 0) (1 0 0) (0 1 0), in accessor 0.
class GltfFile {
 public:
  GltfFile();
  GltfFile(const GltfFile& other);
  ~GltfFile();

  /// Puts JSON text at a JSON pointer. One that starts with '@' goes from the first primitive.
  GltfFile& set(std::string pointer, const std::string& text);

  /// Each of these returns the new index, as JSON.
  std::string add_view(const std::string& bytes, size_t stride = 0);
  std::string add_texture(const std::string& image_file);
  template <typename T = float>
  std::string add(const std::string& type, const std::vector<T>& values, bool normalised = false) {
    const int component =
        std::is_same_v<T, float> ? 5126 : (sizeof(T) == 4 ? 5124 : 5118 + 2 * sizeof(T)) + std::is_unsigned_v<T>;
    return add_accessor(type, component, values.size(), add_view(bytes_of(values)), normalised);
  }

  /// Gives clip 0 one more channel.
  void animate(int node, const std::string& path, const std::vector<float>& times, const std::string& values,
               const std::string& interpolation = "LINEAR");

  [[nodiscard]] const std::string& buffer() const { return buffer_; }
  [[nodiscard]] std::string gltf(const std::string& buffer_uri) const;
  [[nodiscard]] std::string glb() const;
  /// The pointer of every value in the JSON.
  [[nodiscard]] std::vector<std::string> pointers() const;

  /// Saves it as model.glb, and reads that.
  [[nodiscard]] Result<Source> read() const;

  Scratch folder;

 private:
  std::string add_accessor(const std::string& type, int component, size_t numbers, const std::string& view,
                           bool normalised);

  std::unique_ptr<nlohmann::json> json_;
  std::string buffer_;
};

}  // namespace throng::test
