// A game as engines load it: a shared object, built with neither exceptions nor RTTI.
#include <throng/bake.hpp>
#include <throng/board.hpp>
#include <throng/builtin.hpp>
#include <throng/crowd.hpp>
#include <throng/device.hpp>
#include <throng/edit.hpp>
#include <throng/export.hpp>
#include <throng/figure.hpp>
#include <throng/formats.hpp>
#include <throng/image.hpp>
#include <throng/layer.hpp>
#include <throng/limits.hpp>
#include <throng/math.hpp>
#include <throng/motion.hpp>
#include <throng/pimpl.hpp>
#include <throng/recipe.hpp>
#include <throng/renderer.hpp>
#include <throng/result.hpp>
#include <throng/selector.hpp>
#include <throng/source.hpp>
#include <throng/stage.hpp>
#include <throng/stats.hpp>
#include <throng/video.hpp>
#include <throng/view.hpp>
#include <throng/voxels.hpp>
#include <throng/vulkan.hpp>
#include <throng/window.hpp>

bool starts_without_a_device() {
  throng::Result<throng::Stage> stage = throng::Stage::create({});
  return stage && stage.value().pipelines_ready();
}
