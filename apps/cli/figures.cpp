#include "cli/figures.hpp"

#include "cli/baking.hpp"
#include "cli/console.hpp"
#include "cli/outputs.hpp"
#include "throng/formats.hpp"

namespace throng::cli {

bool is_baked(const std::string& name) {
  // `bake` also writes to a name with no extension, which no model has.
  const std::string extension = extension_of(name);
  return extension == ".throng" || (extension.empty() && Figure::load(name));
}

Source read_source(const std::string& name) {
  constexpr std::string_view builtin = "builtin:";
  if (name.starts_with(builtin)) return builtin_source(name.substr(builtin.size())).value();
  if (is_baked(name)) refuse("{}: this is a baked figure. Give the model that it came from.", name);
  return read_model(name).value();
}

void report_warnings(const Source& source) {
  for (const std::string& warning : source.warnings) report_warning(fmt::format("{}: {}", source.name, warning));
}

Figure bake_source(Source source, const BakeOptions& options, bool use_cache) {
  report_warnings(source);
  return bake(std::move(source), WatchedBake(options, use_cache).options()).value();
}

Figure load_figure(const FigureName& name) {
  if (is_baked(name.text)) return Figure::load(name.text).value();
  return bake_source(read_source(name.text), {}, !name.no_cache);
}

}  // namespace throng::cli
