#include "cli/figures.hpp"

#include "cli/console.hpp"
#include "cli/outputs.hpp"
#include "throng/formats.hpp"

namespace throng::cli {

Source read_source(const std::string& name) {
  constexpr std::string_view builtin = "builtin:";
  if (name.starts_with(builtin)) return builtin_source(name.substr(builtin.size())).value();
  if (extension_of(name) == ".throng") refuse("{}: this is a baked figure. Give the model that it came from.", name);
  Source source = read_model(name).value();
  for (const std::string& warning : source.warnings) report_warning(fmt::format("{}: {}", name, warning));
  return source;
}

Figure load_figure(const FigureName& name) {
  if (extension_of(name.text) == ".throng") return Figure::load(name.text).value();
  return bake(read_source(name.text)).value();
}

}  // namespace throng::cli
