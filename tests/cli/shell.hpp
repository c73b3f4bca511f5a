// Runs the real `throng` command.
#pragma once

#include <string>
#include <vector>

#include "support/support.hpp"

namespace throng::test {

struct Outcome {
  int status = 0;  ///< Minus the signal, if one ended it.
  std::string out;
  std::string err;
};

using Words = std::vector<std::string>;

/// Programs run in a scratch folder, with a cache of their own.
class Shell : public testing::Test {
 protected:
  int start(Words words);
  Outcome finish(int process);
  Outcome throng(Words words);
  /// Standard output. Anything but success fails the test.
  std::string succeeds(const Words& words);
  /// Whether it ends with this status, no result, and one error that has `words` in it.
  testing::AssertionResult refuses(const Words& command, int status, const std::string& words);

  Scratch scratch;
  Words environment;  ///< As NAME=VALUE.

 private:
  Scratch streams_;
};

}  // namespace throng::test
