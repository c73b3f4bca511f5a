#include "formats/read_bvh.hpp"

#include <algorithm>
#include <charconv>

#include "base/failure.hpp"
#include "base/files.hpp"
#include "base/vectors.hpp"
#include "source/validate.hpp"
#include "throng/limits.hpp"

namespace throng::formats {
namespace {

class BvhReader {
 public:
  BvhReader(Import& import, Bytes file) : import_(import), file_(as_text(file)), rest_(file_) {}

  void read() {
    expect("HIERARCHY");
    read_joints();
    expect("Frames");
    const double frames = number();
    if (frames < 1 || frames != std::floor(frames)) reject(fmt::format("{} is no number of frames", frames));
    expect("Frame");
    expect("Time");
    const double step = number();
    if (!(step > 0) && frames > 1) reject("the time of a frame should be above zero");
    read_frames(frames, step);
  }

 private:
  /// One number of a frame.
  struct Column {
    uint32_t node;
    int axis;
    bool turns;
  };
  static constexpr std::string_view spaces = " \t\r\n:";

  [[noreturn]] void reject(std::string_view why) const {
    const std::string_view before = file_.substr(0, file_.size() - rest_.size());
    const auto ends = std::max(std::ranges::count(before, '\n'), std::ranges::count(before, '\r'));
    fail(ErrorCode::bad_file, "line {}: {}", ends + 1, why);
  }

  bool has_more() {
    rest_.remove_prefix(std::min(rest_.find_first_not_of(spaces), rest_.size()));
    return !rest_.empty();
  }

  std::string_view take(size_t length) {
    const std::string_view taken = rest_.substr(0, length);
    rest_.remove_prefix(taken.size());
    return taken;
  }

  std::string_view word() {
    if (!has_more()) reject("the file is cut off");
    return take(rest_[0] == '{' || rest_[0] == '}' ? 1 : rest_.find_first_of(" \t\r\n:{}"));
  }

  void expect(std::string_view wanted) {
    const std::string_view found = word();
    if (lower_case(std::string(found)) != lower_case(std::string(wanted)))
      reject(fmt::format(R"(there should be "{}", not "{}")", wanted, found.substr(0, 40)));
  }

  double number() {
    std::string_view text = word();
    if (text.starts_with('+')) text.remove_prefix(1);
    double value = 0;
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
    if (error != std::errc() || end != text.data() + text.size() || !(std::abs(value) < 1e15))
      reject(fmt::format(R"("{}" is not a number)", text.substr(0, 40)));
    return value;
  }

  /// A name runs to the end of its line, and may hold spaces.
  std::string name() {
    std::string_view text = take(rest_.find_first_of("\r\n{"));
    text.remove_prefix(std::min(text.find_first_not_of(" \t"), text.size()));
    return std::string(text.substr(0, text.find_last_not_of(" \t") + 1));
  }

  void read_channels(uint32_t node) {
    const double count = number();
    if (count < 0 || count > 6 || (!columns_.empty() && columns_.back().node >= node))
      reject("a joint has one list of up to 6 channels, before its children");
    for (int i = 0; i < count; ++i) {
      const std::string kind = lower_case(std::string(word().substr(0, 40)));
      if (kind[0] < 'x' || kind[0] > 'z' || (kind.substr(1) != "position" && kind.substr(1) != "rotation"))
        reject(fmt::format(R"("{}" is not a channel, such as Xposition or Zrotation)", kind));
      columns_.push_back({node, kind[0] - 'x', kind[1] == 'r'});
    }
  }

  void read_joints() {
    std::vector<Node>& nodes = import_.source.nodes;
    std::optional<uint32_t> open;
    for (std::string key; (key = lower_case(std::string(word().substr(0, 40)))) != "motion" || open;) {
      if (key == "root" || (open && (key == "joint" || key == "end"))) {
        check_limit("nodes", nodes.size() + 1, limits::nodes);
        std::string given = name();
        if (key == "end") given = nodes[*open].name.substr(0, 200) + "_end";
        nodes.push_back({std::move(given), open});
        open = nodes.size() - 1;
        expect("{");
      } else if (open && key == "offset") {
        Vec3& offset = nodes[*open].rest.position;
        for (float* part : {&offset.x, &offset.y, &offset.z}) *part = static_cast<float>(number());
      } else if (open && key == "channels") {
        read_channels(*open);
      } else if (open && key == "}") {
        open = nodes[*open].parent;
      } else {
        reject(fmt::format(R"("{}" has no place here)", key));
      }
    }
    if (columns_.empty()) reject("no joint has any channels");
  }

  /// Turns compose in the order of their channels. A position takes the place of the joint's offset.
  void read_joint(std::span<const Column> columns, float time, std::span<Channel> channels) {
    vec3 position = to_glm(import_.source.nodes[columns[0].node].rest.position);
    quat turn(1, 0, 0, 0);
    for (const Column& column : columns) {
      const auto value = static_cast<float>(number());
      if (column.turns) turn *= glm::angleAxis(glm::radians(value), mat3(1)[column.axis]);
      if (!column.turns) position[column.axis] = value;
    }
    const auto add = [&](Property property, std::initializer_list<float> values) {
      if (std::ranges::count(columns, property == Property::rotation, &Column::turns) == 0) return;
      Channel& channel = channels[2 * size_t{columns[0].node} + static_cast<size_t>(property)];
      channel.node = columns[0].node;
      channel.property = property;
      channel.times.push_back(time);
      channel.values.insert(channel.values.end(), values);
    };
    add(Property::position, {position.x, position.y, position.z});
    add(Property::rotation, {turn.x, turn.y, turn.z, turn.w});
  }

  void read_frames(double stated, double step) {
    Clip clip{.name = import_.model().stem().string(),
              .channels = std::vector<Channel>(2 * import_.source.nodes.size())};
    // So that a clip past the limit is refused before it is read. A number takes two characters or more.
    const auto reserved = static_cast<uint64_t>(
        std::min(stated, static_cast<double>(rest_.size()) / static_cast<double>(2 * columns_.size() + 1)));
    import_.reserve(reserved * columns_.size(), 5 * sizeof(float));
    uint32_t frames = 0;
    for (; has_more(); ++frames) {
      if (frames >= reserved) import_.reserve(columns_.size(), 5 * sizeof(float));
      clip.duration = static_cast<float>(frames * step);
      for (auto first = columns_.begin(); first != columns_.end();) {
        const auto end =
            std::find_if(first, columns_.end(), [&](const Column& next) { return next.node != first->node; });
        read_joint({std::exchange(first, end), end}, clip.duration, clip.channels);
      }
      // Otherwise a missing number would shift all that follow on to other joints.
      if (const size_t next = rest_.find_first_not_of(" \t");
          next != std::string_view::npos && rest_[next] != '\r' && rest_[next] != '\n')
        reject(fmt::format("a frame should have {} numbers, and end with its line", columns_.size()));
    }
    if (frames < stated) reject(fmt::format("the file is cut off after {} of its {} frames", frames, stated));
    if (frames > stated)
      import_.warn(fmt::format("it says that it has {} frames, and all its {} are read", stated, frames));
    std::erase_if(clip.channels, [](const Channel& channel) { return channel.times.empty(); });
    import_.source.clips.push_back(std::move(clip));
  }

  Import& import_;
  std::string_view file_, rest_;
  std::vector<Column> columns_;
};

}  // namespace

void read_bvh(Import& import, Bytes file) {
  BvhReader(import, file).read();
}

}  // namespace throng::formats
