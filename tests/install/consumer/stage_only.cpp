// Links the whole stage, and succeeds if it refuses to start without a device.
#include <throng/stage.hpp>
#include <throng/vulkan.hpp>

int main() {
  return throng::Stage::create({}) ? 1 : 0;
}
