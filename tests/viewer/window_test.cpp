// Drives the real command on an X server of its own, with real keys and a real pointer.
#include <fmt/core.h>

#include <sys/wait.h>
#include <unistd.h>
#include <algorithm>

#include <csignal>
#include <nlohmann/json.hpp>
#include <thread>

#include "cli/shell.hpp"

namespace throng::test {
namespace {

using namespace std::chrono_literals;
using Rgb = std::array<int, 3>;

constexpr Rgb knob_colour{232, 234, 238};
constexpr Rgb accent_colour{240, 180, 96};

/// An X Window Dump: a header of big-endian words, a table of colours, and then the pixels.
class Screen {
 public:
  explicit Screen(std::string dump) : bytes_(std::move(dump)) {}

  [[nodiscard]] Rgb at(int x, int y) const {
    const int start = word(0) + 12 * word(19) + y * word(12) + 4 * x;
    return {byte(start + 2), byte(start + 1), byte(start)};
  }
  [[nodiscard]] bool has(int x, int y, Rgb colour) const {
    return std::ranges::equal(at(x, y), colour, [](int a, int b) { return std::abs(a - b) <= 2; });
  }
  [[nodiscard]] bool is_grass(int x, int y) const {
    return at(x, y)[1] > at(x, y)[2] + 15 && at(x, y)[1] > at(x, y)[0];
  }
  /// The middle of the highest patch of a colour, about this wide and tall, on a column.
  [[nodiscard]] std::optional<int> find(int x, Rgb colour, int length) const {
    for (int y = 0, run = 0; y < word(5); ++y) {
      run = has(x - length / 2, y, colour) && has(x + length / 2, y, colour) ? run + 1 : 0;
      if (run == length) return y - length / 2;
    }
    return std::nullopt;
  }

 private:
  [[nodiscard]] int byte(int index) const { return static_cast<unsigned char>(bytes_.at(static_cast<size_t>(index))); }
  [[nodiscard]] int word(int i) const { return byte(4 * i + 1) << 16 | byte(4 * i + 2) << 8 | byte(4 * i + 3); }

  std::string bytes_;
};

class Viewer : public Shell {
 protected:
  void SetUp() override {
    std::array<int, 2> ends{};
    ASSERT_EQ(pipe(ends.data()), 0);
    const std::string told = std::to_string(ends[1]);
    server_ = fork();
    if (server_ == 0) {
      execlp("Xvfb", "Xvfb", "-displayfd", told.c_str(), "-screen", "0", "800x600x24", "-fbdir", scratch.path().c_str(),
             "-nolisten", "tcp", "-noreset", "-nocursor", nullptr);
      _exit(127);
    }
    close(ends[1]);
    std::string number;
    for (char digit = 0; read(ends[0], &digit, 1) == 1 && digit != '\n';) number += digit;
    close(ends[0]);
    ASSERT_NE(number, "") << "Xvfb did not start";
    environment = {"DISPLAY=:" + number};
  }

  void TearDown() override {
    for (const int process : {viewer_, server_}) {
      if (process > 0 && kill(process, SIGTERM) == 0) waitpid(process, nullptr, 0);
    }
  }

  void open(Words words) {
    words.insert(words.begin(), {THRONG_COMMAND, "--validate"});
    viewer_ = start(words);
  }

  std::string xdotool(const std::string& commands) {
    const std::string line = fmt::format("{} xdotool {} >'{}'", environment[0], commands, (scratch / "said").string());
    return std::system(line.c_str()) == 0 ? read_text(scratch / "said") : "";  // NOLINT(cert-env33-c)
  }

  std::string on_window(const std::string& commands) { return xdotool("search --name throng " + commands); }

  [[nodiscard]] Screen screen() const { return Screen(read_text(scratch / "Xvfb_screen0")); }

  static bool soon(const std::function<bool()>& holds) {
    const auto deadline = std::chrono::steady_clock::now() + 40s;
    for (; std::chrono::steady_clock::now() < deadline; std::this_thread::sleep_for(40ms)) {
      if (holds()) return true;
    }
    return false;
  }
  bool titled(const std::string& pattern) {
    return soon(
        [&] { return testing::Value(on_window("getwindowname"), testing::MatchesRegex(pattern + " - throng.")); });
  }

  Outcome quit() {
    xdotool("mousemove 4 4 key ctrl+q");
    return finish(std::exchange(viewer_, 0));
  }

 private:
  int server_ = 0;
  int viewer_ = 0;
};

TEST_F(Viewer, AnswersKeysAndThePointerAndStaysCleanThroughResizes) {
  open({"demo", "bench", "--model", "builtin:blocky", "--count", "1", "--shadows", "none", "--size", "640x400",
        "--time", "1", "--json"});
  ASSERT_TRUE(titled("1 figure .paused."));
  on_window("windowmove 0 0");
  ASSERT_TRUE(soon([&] { return screen().is_grass(635, 395); }));

  // The first slider's knob is at its left end. A third of the way from 1 to ten million is some hundreds.
  std::optional<int> slider;
  ASSERT_TRUE(soon([&] { return (slider = screen().find(32, knob_colour, 5)).has_value(); }));
  xdotool(fmt::format("mousemove 32 {0} mousedown 1 mousemove 92 {0} mouseup 1", *slider));
  ASSERT_TRUE(titled("2[0-9]0 figures .paused."));

  xdotool("mousemove 320 300 key Tab Right Right Left");
  ASSERT_TRUE(soon([&] { return !screen().has(92, *slider, knob_colour); }));
  for (const auto& [width, height] : {std::pair(790, 590), {333, 217}, {700, 420}}) {
    on_window(fmt::format("windowsize {} {}", width, height));
    ASSERT_TRUE(
        soon([&, x = width, y = height] { return screen().at(x - 1, y - 1) != Rgb{} && screen().at(x, y) == Rgb{}; }));
  }
  on_window("windowunmap --sync windowmap --sync");
  xdotool("mousemove 350 300 key Tab");
  ASSERT_TRUE(soon([&] { return screen().has(92, *slider, knob_colour); })) << "the control was lost with its panel";

  xdotool(fmt::format("mousemove 92 {0} mousedown 1 mousemove 5 {0} mouseup 1", *slider));
  ASSERT_TRUE(titled("1 figure .paused."));
  xdotool("mousemove 300 100 mousedown 1 mousemove 400 100 mouseup 1 mousemove 350 210 click 1");
  ASSERT_TRUE(soon([&] { return screen().find(350, accent_colour, 1).value_or(400) < 210; })) << "no ring";

  const Outcome outcome = quit();
  ASSERT_EQ(outcome.status, 0) << outcome.err;
  EXPECT_EQ(outcome.err, "");
  const nlohmann::json last = nlohmann::json::parse(outcome.out);
  EXPECT_EQ(last.at("time"), 2);
  EXPECT_EQ(last.at("width"), 700);
  EXPECT_EQ(last.at("height"), 420);
  EXPECT_EQ(last.at("selected"), 0);
  EXPECT_LT(last.at("eye_x").get<double>(), -1);
}

TEST_F(Viewer, AnErrorShowsInTheWindowAndIsTheCommandsResult) {
  write_text(scratch / "broken.glb", "not a model");
  open({"view", "broken.glb", "--size", "480x300"});
  ASSERT_TRUE(titled("Error"));
  on_window("windowmove 0 0");
  const Outcome outcome = quit();
  EXPECT_EQ(outcome.status, 1);
  EXPECT_THAT(outcome.err, testing::StartsWith("error: broken.glb"));
}

TEST_F(Viewer, WithNoDisplayViewSaysWhatToRunInstead) {
  environment = {"DISPLAY=", "WAYLAND_DISPLAY="};
  EXPECT_TRUE(refuses({"view", "builtin:blocky"}, 1, "throng render builtin:blocky -o"));
}

TEST_F(Viewer, DrawsAnAreaIntoTheFileAndTakesAScreenshot) {
  // From 10 m up the window is 20 m high, at 20 pixels a metre, with north at its top.
  write_text(scratch / "a.json", R"({"version": 1, "title": "plan", // Mine.
    "cameras": {"eye": [0, 10, 0.001], "target": [0, 0, 0], "fov": 90}})");
  open({"view", "a.json", "--size", "640x400", "--time", "0", "--shadows", "none"});
  ASSERT_TRUE(titled("plan .paused."));
  on_window("windowmove 0 0");
  ASSERT_TRUE(soon([&] { return screen().is_grass(600, 40); })) << "the profiler is open";
  xdotool("mousemove 320 200 key n");
  for (const auto& [x, y] : {std::pair(320, 200), {420, 200}, {420, 100}}) {
    xdotool(fmt::format("mousemove {} {} click 1 mousemove 300 60", x, y));
    ASSERT_TRUE(soon([&, x = x, y = y] { return screen().has(x + (300 - x) / 10, y + (60 - y) / 10, accent_colour); }));
  }
  xdotool("key Return ctrl+s F12");
  ASSERT_TRUE(soon([&] { return std::filesystem::exists(scratch / "throng-0001.png"); }));
  EXPECT_THAT(read_text(scratch / "a.json"),
              testing::AllOf(testing::HasSubstr("// Mine."), testing::HasSubstr("POLYGON ((0 0, 5 0, 5 5, 0 0))")));
  const Outcome outcome = quit();
  EXPECT_EQ(outcome.status, 0) << outcome.err;
}

}  // namespace
}  // namespace throng::test
