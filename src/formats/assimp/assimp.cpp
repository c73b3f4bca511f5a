#include "formats/assimp/assimp.hpp"

#include <assimp/MemoryIOWrapper.h>
#include <assimp/config.h>
#include <assimp/postprocess.h>

#include <assimp/Importer.hpp>
#include <deque>

#include "base/failure.hpp"
#include "base/files.hpp"
#include "base/platform.hpp"
#include "formats/assimp/convert.hpp"

#include "formats/cut_outs.hpp"
#include "throng/limits.hpp"

namespace throng::formats::assimp {
namespace {

/// All that assimp can open: the model, under a name whose extension picks the importer, and the files beside it.
class ModelFiles : public Assimp::IOSystem {
 public:
  ModelFiles(Import& import, std::string name, Bytes model) : import_(&import), name_(std::move(name)), model_(model) {}

  bool Exists(const char* /*name*/) const override { return true; }  // Else assimp tries guesses of its own.
  [[nodiscard]] char getOsSeparator() const override { return '/'; }
  void Close(Assimp::IOStream* stream) override { std::default_delete<Assimp::IOStream>()(stream); }

  Assimp::IOStream* Open(const char* name, const char* /*mode*/) override {
    if (name == name_) return stream_of(model_);
    if (const auto path = import_->find_file(name)) {
      if (auto bytes = guarded([&] { return read_file(*path, limits::file_bytes); })) {
        return stream_of(without_byte_order_mark(libraries_.emplace_back(std::move(bytes).value())));
      }
    }
    if (missing_.empty()) missing_ = name;
    return nullptr;
  }

  /// assimp falls back on a library named as the model, so only the lack of any is worth a word.
  void warn_of_missing_library() const {
    if (missing_.empty() || !libraries_.empty()) return;
    import_->warn(
        fmt::format("the material library \"{}\" is not beside the model, so its materials are plain", missing_));
  }

 private:
  static Assimp::IOStream* stream_of(Bytes bytes) {
    return std::make_unique<Assimp::MemoryIOStream>(bytes.data(), bytes.size()).release();
  }

  Import* import_;
  std::string name_;
  Bytes model_;
  std::deque<std::vector<uint8_t>> libraries_;
  std::string missing_;
};

const aiScene& parse(Assimp::Importer& importer, Import& import, Bytes file, const char* kind) {
  const std::string name = fmt::format("{}.{}", import.model().stem().string(), lower_case(kind));
  auto owned_files = std::make_unique<ModelFiles>(import, name, file);
  const ModelFiles& files = *owned_files;
  importer.SetIOHandler(owned_files.release());
  importer.SetPropertyBool(AI_CONFIG_IMPORT_FBX_PRESERVE_PIVOTS, true);  // Without, animated pivots are lost.
  importer.SetPropertyBool(AI_CONFIG_IMPORT_FBX_OPTIMIZE_EMPTY_ANIMATION_CURVES, false);
  importer.SetPropertyBool(AI_CONFIG_IMPORT_FBX_READ_CAMERAS, false);
  importer.SetPropertyBool(AI_CONFIG_IMPORT_FBX_READ_LIGHTS, false);
  const aiScene* scene = importer.ReadFile(name, aiProcess_Triangulate);
  if (scene == nullptr || scene->mRootNode == nullptr) {
    std::string cause = importer.GetErrorString();
    std::replace_if(
        cause.begin(), cause.end(), [](char c) { return c < ' ' || c > '~'; }, ' ');
    fail(ErrorCode::bad_file, "this {} file is damaged or cut off: {:.200}", kind, cause);
  }
  files.warn_of_missing_library();
  return *scene;
}

const aiScene& load(Assimp::Importer& importer, Import& import, Bytes file, const char* kind) {
  if (!platform::survives_rehearsal(file.size(), [&] { parse(importer, import, file, kind); })) {
    fail(ErrorCode::bad_file,
         "this {} file stops assimp, which reads it. An index out of range, a false size, a cycle among its nodes or "
         "a take with no keys in its span can do that. Export it again, or as glTF",
         kind);
  }
  return parse(importer, import, file, kind);
}

void convert(Import& import, const aiScene& scene, float metres_per_unit) {
  const Rig rig = convert_nodes(import, scene, metres_per_unit);
  const std::vector<uint32_t> transparent = convert_materials(import, scene);
  convert_meshes(import, scene, rig);
  convert_takes(import, scene, rig);
  turn_blending_into_cut_outs(import, transparent);
}

/// assimp's versions differ in the type that they give a setting.
double setting(const aiScene& scene, const std::string& key, double absent) {
  if (scene.mMetaData == nullptr) return absent;
  if (int32_t whole = 0; scene.mMetaData->Get(key, whole)) return whole;
  if (float single = 0; scene.mMetaData->Get(key, single)) return single;
  scene.mMetaData->Get(key, absent);
  return absent;
}

/// Takes the file's right, up and front to +X, +Y and +Z.
Transform axes_of(const aiScene& scene) {
  mat3 axes(0);
  int row = 0;
  for (const std::string key : {"CoordAxis", "UpAxis", "FrontAxis"}) {
    const double axis = setting(scene, key, row);
    if (axis >= 0 && axis <= 2) axes[static_cast<int>(axis)][row] = setting(scene, key + "Sign", 1) < 0 ? -1 : 1;
    ++row;
  }
  if (glm::determinant(axes) == 0) fail(ErrorCode::bad_file, "its GlobalSettings do not name three different axes");
  return to_transform(mat4(axes));
}

/// assimp does not count ".5" as a number, and would drop the vertex that has it, as it would one that is indented.
std::vector<uint8_t> tidied(Bytes obj) {
  std::vector<uint8_t> text;
  text.reserve(obj.size());
  uint8_t keyword = 0;  // The line's first letter.
  uint8_t before = 0;
  bool continued = false;
  for (const uint8_t letter : obj) {
    if (letter == '\n' || letter == '\r') keyword = 0;
    if (keyword == 0 && !continued && (letter == ' ' || letter == '\t')) continue;
    if (letter > ' ') continued = letter == '\\';
    if (keyword == 0 && letter > ' ') keyword = letter;
    if (keyword == 'v' && letter == '.' && (before == ' ' || before == '\t' || before == '-' || before == '+'))
      text.push_back('0');
    text.push_back(before = letter);
  }
  return text;
}

}  // namespace

void read_fbx(Import& import, Bytes file) {
  Assimp::Importer importer;
  const aiScene& scene = load(importer, import, file, "FBX");
  const double centimetres = setting(scene, "UnitScaleFactor", 1);
  if (!(centimetres > 0)) fail(ErrorCode::bad_file, "its UnitScaleFactor is {}, and must be positive", centimetres);
  convert(import, scene, static_cast<float>(centimetres / 100));
  import.source.nodes.front().rest = axes_of(scene);
}

void read_obj(Import& import, Bytes file) {
  Assimp::Importer importer;
  const std::vector<uint8_t> text = tidied(file);
  convert(import, load(importer, import, text, "OBJ"), 1);
}

}  // namespace throng::formats::assimp
