#pragma once

namespace throng::test {

/// For a test that measures the heap, on which the validation layer keeps something of every frame. It holds for the
/// rest of the process. False if a device is open already.
bool forgo_validation();

}  // namespace throng::test
