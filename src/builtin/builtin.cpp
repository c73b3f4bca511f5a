#include "base/failure.hpp"
#include "base/names.hpp"
#include "builtin/blocky.hpp"
#include "throng/bake.hpp"

namespace throng {

Result<Source> builtin_source(std::string_view name) {
  return guarded("builtin", [&] {
    if (name != "blocky") fail_unknown_name("figure", name, std::array{std::string("blocky")});
    Source source = blocky::body();
    source.name = "builtin:blocky";
    source.clips = blocky::clips(source);
    return source;
  });
}

}  // namespace throng
