#include "formats/gltf/uri.hpp"

#include <array>
#include <charconv>

#include "base/failure.hpp"
#include "base/files.hpp"
#include "formats/base64.hpp"
#include "throng/limits.hpp"

namespace throng::formats::gltf {
namespace {

/// A percent sign that starts no escape stands for itself.
std::string decode_percents(std::string_view text) {
  std::string decoded;
  for (size_t i = 0; i < text.size(); ++i) {
    uint8_t byte = 0;
    const bool escape = text[i] == '%' && i + 2 < text.size() &&
                        std::from_chars(&text[i + 1], text.data() + i + 3, byte, 16).ptr == text.data() + i + 3;
    decoded += escape ? static_cast<char>(byte) : text[i];
    if (escape) i += 2;
  }
  return decoded;
}

std::vector<uint8_t> read_data_uri(std::string_view uri) {
  const size_t comma = uri.find(',');
  if (comma == std::string_view::npos) fail(ErrorCode::bad_file, "its data URI has no comma before the data");
  const std::string data = decode_percents(uri.substr(comma + 1));
  if (lower_case(uri.substr(0, comma)).ends_with(";base64")) return decode_base64(data);
  return {data.begin(), data.end()};
}

}  // namespace

std::vector<uint8_t> read_uri(const Import& import, std::string_view uri) {
  const std::string start = lower_case(uri.substr(0, 8));
  if (start.starts_with("data:")) return read_data_uri(uri);
  if (start.starts_with("//") || (uri.find("://") != std::string_view::npos && start != "file:///")) {
    fail(ErrorCode::unsupported, "\"{:.200}\" is on a network, and nothing is fetched", uri);
  }
  // Some exporters escape nothing, so a name that holds "%20" may mean just that.
  std::optional<std::filesystem::path> path = import.find_file(decode_percents(uri));
  if (!path) path = import.find_file(uri);
  if (!path) fail(ErrorCode::not_found, "there is no file \"{:.200}\" beside the model", decode_percents(uri));
  return guarded(path->string(), [&] { return read_file(*path, limits::file_bytes); }).value();
}

void note_uri(const Import& import, std::string_view uri) {
  if (!import.options().on_file || lower_case(uri.substr(0, 5)) == "data:") return;
  // A file that the model may not read is no fault until it is needed.
  const auto file = guarded(
      [&] { return find_model_file(import.model(), decode_percents(uri), {import.options().allowed_folders}); });
  if (file && file.value()) import.options().note(*file.value());
}

}  // namespace throng::formats::gltf
