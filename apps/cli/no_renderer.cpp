// Stands in for the commands that draw, in a build without throng::renderer.
#include "cli/commands.hpp"
#include "cli/console.hpp"
#include "cli/gpu.hpp"

namespace throng::cli {
namespace {

[[noreturn]] void refuse_to_draw() {
  refuse("this build has no renderer");
}

}  // namespace

void run(const RenderCommand&, Gpu&) {
  refuse_to_draw();
}
void run(const DemoCommand&, Gpu&) {
  refuse_to_draw();
}
void run(const BenchCommand&, Gpu&) {
  refuse_to_draw();
}
void run(const DevicesCommand&, Gpu&) {
  refuse_to_draw();
}
PosedMesh Gpu::pose(const Figure&, const PoseRequest&) {
  refuse_to_draw();
}

}  // namespace throng::cli
