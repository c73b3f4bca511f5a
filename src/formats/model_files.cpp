#include "formats/model_files.hpp"

#include <algorithm>
#include <array>

#include "base/failure.hpp"

namespace throng::formats {
namespace {

namespace fs = std::filesystem;

std::optional<fs::path> find_entry(const fs::path& folder, const fs::path& name) {
  std::error_code status;
  if (fs::exists(folder / name, status)) return folder / name;
  const std::string wanted = lower_case(name.string());
  std::optional<fs::path> found;
  for (fs::directory_iterator entry(folder, status), end; !status && entry != end; entry.increment(status)) {
    // A folder lists its entries in no fixed order, so the least of several matches is taken.
    if (lower_case(entry->path().filename().string()) == wanted && (!found || entry->path() < *found)) found = *entry;
  }
  return found;
}

std::optional<fs::path> find_below(const fs::path& folder, const fs::path& relative) {
  std::optional<fs::path> found = folder;
  for (const fs::path& part : relative) {
    found = find_entry(*found, part);
    if (!found) return std::nullopt;
  }
  std::error_code status;
  return fs::is_regular_file(*found, status) ? found : std::nullopt;
}

/// What asset packs, Maya and 3ds Max call such a folder. "images" and "pictures" are as often somebody's own.
bool names_texture_folder(const fs::path& folder) {
  constexpr auto others = std::to_array<std::string_view>({"tex", "maps", "materials", "sourceimages"});
  const std::string name = lower_case(folder.string());
  return name.find("texture") != std::string::npos || std::ranges::count(others, name) > 0;
}

/// The first step from `folder` down to `file`. Both are canonical. Empty if the file is not below the folder.
fs::path first_step(const fs::path& folder, const fs::path& file) {
  const auto [in_folder, in_file] = std::mismatch(folder.begin(), folder.end(), file.begin(), file.end());
  return in_folder == folder.end() && in_file != file.end() ? *in_file : fs::path();
}

bool belongs(const fs::path& file, const fs::path& folder, const ReadOptions& options) {
  const fs::path real = fs::canonical(file);
  const fs::path own = fs::canonical(folder);
  const fs::path sibling = first_step(own.parent_path(), real);
  return !first_step(own, real).empty() || (names_texture_folder(sibling) && own.parent_path() / sibling != real) ||
         std::ranges::any_of(options.allowed_folders, [&](const fs::path& allowed) {
           std::error_code status;
           const fs::path root = fs::canonical(allowed, status);
           return !status && !first_step(root, real).empty();
         });
}

}  // namespace

std::string lower_case(std::string_view text) {
  std::string lower(text);
  for (char& c : lower) c = c >= 'A' && c <= 'Z' ? static_cast<char>(c - 'A' + 'a') : c;
  return lower;
}

std::optional<fs::path> find_model_file(const fs::path& model, std::string_view name, const ReadOptions& options) {
  if (name.find('\0') != std::string_view::npos) return std::nullopt;
  std::u8string slashed(name.begin(), name.end());
  std::ranges::replace(slashed, u8'\\', u8'/');
  const fs::path path(slashed);
  const fs::path folder = model.has_parent_path() ? model.parent_path() : ".";

  std::vector<std::optional<fs::path>> places;
  if (!path.has_root_path()) places.push_back(find_below(folder, path));
  // Some exporters write where the file was on the artist's own machine.
  for (const fs::path& inner : {fs::path(), path.parent_path().filename(), model.stem() += ".fbm", fs::path("textures"),
                                fs::path("../textures")})
    places.push_back(inner != ".." ? find_below(folder, inner / path.filename()) : std::nullopt);
  for (const fs::path& allowed : options.allowed_folders) places.push_back(find_below(allowed, path.filename()));

  for (const std::optional<fs::path>& place : places) {
    if (!place || !belongs(*place, folder, options)) continue;
    options.note(*place);
    return place;
  }
  const auto foreign = std::ranges::find_if(places, [](const auto& place) { return place.has_value(); });
  if (foreign == places.end()) return std::nullopt;
  const fs::path real = fs::canonical(**foreign);
  fail(ErrorCode::not_allowed,
       R"("{:.200}" leads to {}, which is outside the model's folder. If it belongs to the model, pass --allow-folder )"
       R"("{}", or add that to ReadOptions::allowed_folders)",
       name, real.string(), real.parent_path().string());
}

}  // namespace throng::formats
