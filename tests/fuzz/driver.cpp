// Under libFuzzer this drives the program's one target. Otherwise it runs every target over its seeds.
#include <fstream>
#include <iostream>
#include <random>

#include "base/files.hpp"
#include "figure/rig_pose.hpp"
#include "fuzz/target.hpp"

namespace throng::fuzz {
namespace {

namespace fs = std::filesystem;

const Target* first_target = nullptr;  // NOLINT(cppcoreguidelines-avoid-non-const-global-variables)

struct FixtureCopy {
  FixtureCopy() { fs::copy(THRONG_FIXTURES_DIR "/v1", folder); }
  ~FixtureCopy() {
    std::error_code ignored;
    fs::remove_all(folder, ignored);
  }
  FixtureCopy(const FixtureCopy&) = delete;
  FixtureCopy& operator=(const FixtureCopy&) = delete;

  fs::path folder = fs::temp_directory_path() / ("throng-fuzz-" + std::to_string(std::random_device{}()));
};

/// What mesh.vert, mesh.frag and far_resolve.frag look up beside a pose.
void read_looks(const FigureData& figure) {
  std::vector<uint32_t> roles;
  for (uint32_t variant = 0; variant < figure.variants.size(); ++variant) {
    for (uint32_t level = 0; level < figure.mesh_level_count(); ++level) {
      const uint32_t stride = kernel::surface_texels(figure.features);
      for (uint32_t vertex = 0; vertex < figure.levels[level].vertices; ++vertex) {
        const uint32_t look = figure.texels.at(figure.layouts[level].surfaces + vertex * stride).w;
        const uint32_t material = variant * figure.material_count + (look & 0xFFFF);
        const uint32_t masked =
            figure.texels.at(figure.materials + material * kernel::material_texels(figure.features) + 1).w;
        roles.insert(roles.end(), {look >> 24, masked & 255, masked >> 8 & 255, masked >> 16 & 255});
      }
    }
    const uint32_t swatches = figure.swatches + variant * figure.swatch_texels();
    for (uint32_t point = 0; point < figure.swatch_texels() / kernel::swatch_texels_per_point; ++point) {
      for (const float side : {-1.0F, 1.0F})
        roles.push_back(load_swatch(figure.view(), swatches, point, {0, 0, side}, 0.99F, 0.99F).x >> 24);
    }
  }
  for (const uint32_t role : roles) require(role <= figure.roles.size(), "every role has its texel");
}

}  // namespace

Target::Target(const char* target_name, Seeds make_seeds, Run run_input) noexcept
    : name(target_name), seeds(make_seeds), run(run_input), next(std::exchange(first_target, this)) {}

void require(bool holds, std::string_view promise) {
  if (holds) return;
  std::cerr << "broken promise: " << promise << '\n';
  std::abort();
}

std::string words(std::initializer_list<int64_t> values) {
  std::string bytes;
  for (const int64_t value : values) {
    for (int shift = 0; shift < 32; shift += 8) bytes += static_cast<char>(value >> shift);
  }
  return bytes;
}

fs::path fixture(const std::string& name) {
  static const FixtureCopy copy;
  return copy.folder / name;
}

std::string read_fixture(const std::string& name) {
  const std::vector<uint8_t> bytes = read_file(fixture(name), UINT32_MAX);
  return {bytes.begin(), bytes.end()};
}

fs::path write_fixture(const std::string& name, std::string_view bytes) {
  std::ofstream(fixture(name), std::ios::binary) << bytes;
  return fixture(name);
}

void pose_everything(const Figure& figure) {
  const FigureData& data = FigureData::of(figure);
  for (uint32_t clip = 0; clip <= data.rest_clip(); ++clip) {
    const std::optional named = clip < data.rest_clip() ? std::optional(clip) : std::nullopt;
    for (const float phase : {0.0F, 0.4F, 1.0F}) {
      const Seconds time(named ? phase * data.clips[clip].duration : 0);
      for (uint32_t level = 0; level < data.levels.size(); ++level) {
        const PosedMesh mesh = figure.pose({named, time, level}).value();
        for (const uint32_t index : mesh.indices) require(index < mesh.positions.size(), "indices name vertices");
        for (const Vec3 position : mesh.positions) require(is_finite(to_glm(position)), "poses are finite");
      }
      for (const std::string& socket : data.sockets) accepted(figure.socket(socket, {named, time}));
      // A crowd may blend frames whatever its figure says, and a fade goes through the joints.
      for (const bool blend : {false, true})
        finest_mesh(data, {{{clip, phase, 0.5F}, {data.rest_clip(), phase, 0.5F}}, blend});
    }
    if (named) accepted(figure.events(clip, Seconds(0), Seconds(3.0 * data.clips[clip].duration)));
  }
  require(figure.joints().size() == data.rig.joints.size(), "joints are listed");
  read_looks(data);
}

}  // namespace throng::fuzz

#ifdef THRONG_LIBFUZZER

/// With `--seed-into=FOLDER`, it writes the seeds there and stops.
extern "C" int LLVMFuzzerInitialize(const int* count, char*** words) {
  constexpr std::string_view flag = "--seed-into=";
  if (*count != 2 || !std::string_view((*words)[1]).starts_with(flag)) return 0;
  const std::filesystem::path folder = (*words)[1] + flag.size();
  int number = 0;
  for (const std::string& seed : throng::fuzz::first_target->seeds())
    std::ofstream(folder / ("seed-" + std::to_string(number++)), std::ios::binary) << seed;
  std::exit(0);
}

extern "C" int LLVMFuzzerTestOneInput(const char* bytes, size_t size) {
  throng::fuzz::first_target->run({bytes, size});
  return 0;
}

#else

int main() {
  using namespace throng::fuzz;
  for (const Target* target = first_target; target != nullptr; target = target->next) {
    for (const std::string& seed : target->seeds()) {
      std::cout << target->name << ": a seed of " << seed.size() << " bytes\n" << std::flush;
      require(target->run(seed), "a seed is accepted");
      target->run(std::string_view(seed).substr(0, seed.size() / 2));
    }
  }
}

#endif
