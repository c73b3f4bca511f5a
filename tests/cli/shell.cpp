#include "cli/shell.hpp"

#include <fcntl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>

namespace throng::test {

int Shell::start(Words words) {
  std::vector<char*> arguments;
  for (std::string& word : words) arguments.push_back(word.data());
  arguments.push_back(nullptr);
  const int process = fork();
  if (process != 0) return process;

  dup2(creat((streams_ / "out").c_str(), 0600), STDOUT_FILENO);
  dup2(creat((streams_ / "err").c_str(), 0600), STDERR_FILENO);
  static_cast<void>(std::signal(SIGINT, SIG_DFL));
  // Mesa keeps its shaders under the same variable.
  setenv("MESA_SHADER_CACHE_DIR", (streams_ / "shaders").c_str(), 1);
  setenv("XDG_CACHE_HOME", (scratch / "cache").c_str(), 1);
  for (const char* display : {"DISPLAY", "WAYLAND_DISPLAY"}) unsetenv(display);
  for (std::string& setting : environment) putenv(setting.data());
  if (chdir(scratch.path().c_str()) == 0) execvp(arguments[0], arguments.data());
  _exit(127);
}

Outcome Shell::finish(int process) {
  int status = 0;
  waitpid(process, &status, 0);
  return {WIFEXITED(status) ? WEXITSTATUS(status) : -WTERMSIG(status), read_text(streams_ / "out"),
          read_text(streams_ / "err")};
}

Outcome Shell::throng(Words words) {
  words.insert(words.begin(), THRONG_COMMAND);
  return finish(start(words));
}

std::string Shell::succeeds(const Words& words) {
  const Outcome outcome = throng(words);
  EXPECT_EQ(outcome.status, 0) << outcome.err;
  return outcome.out;
}

testing::AssertionResult Shell::refuses(const Words& command, int status, const std::string& words) {
  const Outcome outcome = throng(command);
  const bool one_error = outcome.err.starts_with("error: ") && outcome.err.find("\nerror: ") == std::string::npos;
  if (outcome.status == status && outcome.out.empty() && one_error && outcome.err.find(words) != std::string::npos) {
    return testing::AssertionSuccess();
  }
  return testing::AssertionFailure() << "status " << outcome.status << ", with: " << outcome.out << outcome.err;
}

}  // namespace throng::test
