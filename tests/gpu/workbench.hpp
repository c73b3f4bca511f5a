// Runs the library's own GPU code outside a stage.
#pragma once

#include <cstring>

#include "gpu/recorder.hpp"
#include "host/device.hpp"

namespace throng::test {

struct Workbench {
  /// Records one frame, and waits for it.
  void run(const std::function<void(const gpu::Recorder&)>& record) {
    TestDevice& device = TestDevice::shared();
    VkCommandBuffer commands = device.begin();
    context.frames.begin(commands, ++frame);
    record(gpu::Recorder(context, commands));
    device.submit(commands);
    device.wait();
    context.frames.finish_through(frame);
  }

  template <typename T>
  std::vector<T> read(const gpu::Buffer& buffer, size_t first, size_t count) {
    std::vector<T> values(count);
    run([&](const gpu::Recorder& recorder) {
      recorder.barrier(gpu::access::compute | gpu::access::transfer, gpu::access::transfer);
      const gpu::Slice slice = recorder.read_back(buffer, first * sizeof(T), count * sizeof(T));
      recorder.barrier(gpu::access::transfer, gpu::access::host);
      recorder.frame.when_done([&values, slice] { std::memcpy(values.data(), slice.mapped, slice.size); });
    });
    return values;
  }

  gpu::Context context{TestDevice::shared().loan};
  uint64_t frame = 0;
};

}  // namespace throng::test
