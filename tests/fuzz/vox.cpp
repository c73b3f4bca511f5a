// MagicaVoxel files, as a rig and as meshes. An input that lacks the signature is the chunks alone, and gets a header.
#include <map>

#include "fuzz/target.hpp"
#include "source/evaluate.hpp"
#include "throng/formats.hpp"

namespace throng::fuzz {
namespace {

std::string dictionary(const std::map<std::string, std::string>& entries) {
  std::string bytes = words({std::ssize(entries)});
  for (const auto& [key, value] : entries)
    bytes.append(words({std::ssize(key)})).append(key).append(words({std::ssize(value)})).append(value);
  return bytes;
}

std::string chunk(const std::string& id, const std::string& content) {
  return id + words({std::ssize(content), 0}) + content;
}

std::string with_header(std::string_view chunks) {
  return ("VOX " + words({200}) + "MAIN" + words({0, std::ssize(chunks)})).append(chunks);
}

std::vector<std::string> vox_seeds() {
  const std::string model =
      chunk("SIZE", words({4, 40, 3})) + chunk("XYZI", words({3, 1 << 24, 0x02000001, 0x03022703}));
  const std::string scene =
      chunk("nTRN", words({0, 0, 1, -1, -1, 1, 0})) + chunk("nGRP", words({1, 0, 2, 2, 3})) +
      chunk("nTRN", words({2}) + dictionary({{"_name", "door"}, {"_loop", "1"}}) + words({4, -1, 0, 2}) +
                        dictionary({{"_f", "0"}, {"_r", "20"}, {"_t", "-100 2 3"}}) +
                        dictionary({{"_f", "0004"}, {"_t", "1000000 0 0"}})) +
      chunk("nTRN", words({3}) + dictionary({{"_hidden", "0"}}) + words({4, -1, 1, 1, 0})) +
      chunk("nSHP", words({4, 0, 2, 0}) + dictionary({{"_f", "0"}}) + words({1}) + dictionary({{"_f", "3"}})) +
      chunk("LAYR", words({7}) + dictionary({{"_hidden", "1"}}) + words({-1})) +
      chunk("META", dictionary({{"_anim_range", "0 9"}}));
  const std::string looks =
      chunk("RGBA", std::string(1024, 'x')) + chunk("IMAP", std::string(256, 2)) + chunk("MATT", "") +
      chunk("MATL", words({1}) + dictionary({{"_type", "_emit"}, {"_emit", "0.5"}, {"_flux", "2"}})) +
      chunk("MATL", words({2}) + dictionary({{"_type", "_metal"}, {"_metal", "0.5"}, {"_rough", "1e-1"}})) +
      chunk("MATL", words({3}) + dictionary({{"_type", "_glass"}, {"_weight", "0.5"}}));
  return {with_header(model), model + model, model + model + scene, model + looks};
}

bool read_voxels(std::string_view input) {
  const std::filesystem::path path = write_fixture("input.vox", input.starts_with("VOX ") ? input : with_header(input));
  if (!accepted(read_vox(path))) return false;
  const Result<Source> source = read_model(path);
  if (!accepted(source)) return false;
  const Evaluator evaluator(source.value());
  for (const Clip& clip : source.value().clips) {
    for (const mat4& place : evaluator.pose(&clip, clip.duration / 2).world)
      require(is_finite(place), "parts are placed");
  }
  return true;
}

const Target vox_target("vox", vox_seeds, read_voxels);

}  // namespace
}  // namespace throng::fuzz
