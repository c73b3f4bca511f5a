#include "usd/prim.hpp"

#include <fmt/compile.h>

#include "export/glb.hpp"

namespace throng::usd {
namespace {

void write_prim(Prim& prim, Part part, const std::string& indent, std::string& out) {
  const bool defines = part == Part::all || part == Part::still;
  const size_t start = out.size();
  out += fmt::format("{}{} \"{}\"", indent, defines && !prim.type.empty() ? "def " + prim.type : "over", prim.name);
  if (defines && !prim.metadata.empty()) {
    out += " (\n";
    for (const std::string& line : prim.metadata) out.append(indent).append("  ").append(line) += '\n';
    out += indent + ")";
  }
  const size_t body = (out += " {\n").size();
  for (const std::string& line : defines ? std::span(prim.properties) : std::span<std::string>())
    out.append(indent).append("  ").append(line) += '\n';
  for (Samples& samples : prim.animated) {
    out.append(indent).append("  ").append(samples.declaration);
    if (part == Part::all || part == Part::samples)
      out.append(".timeSamples = {\n").append(samples.take()) += indent + "  }";
    out += '\n';
  }
  for (Prim& child : prim.children) write_prim(child, part, indent + "  ", out);
  if (!defines && out.size() == body) return out.resize(start);
  out += indent + "}\n";
}

}  // namespace

std::string text(float value) {
  // Rounding errors round zero would double the size of a pose.
  return std::abs(value) < 1e-7F ? "0" : fmt::format(FMT_COMPILE("{:.6g}"), value);
}

// clang-format off
std::string text(double value) { return fmt::format("{:.12g}", value + 0.0); }
std::string text(uint32_t value) { return std::to_string(value); }
std::string text(uvec2 value) { return "(" + text(value.x) + "," + text(value.y) + ")"; }
std::string text(vec2 value) { return "(" + text(value.x) + "," + text(value.y) + ")"; }
std::string text(vec3 value) { return "(" + text(value.x) + "," + text(value.y) + "," + text(value.z) + ")"; }
std::string text(dvec3 value) { return "(" + text(value.x) + "," + text(value.y) + "," + text(value.z) + ")"; }
std::string text(vec4 value) { return "(" + text(value.x) + "," + text(value.y) + "," + text(value.z) + "," + text(value.w) + ")"; }
std::string text(quat value) { return text(vec4(value.w, value.x, value.y, value.z)); }
std::string text(const Bounds& value) { return list(std::array{value.min, value.max}); }
// clang-format on

std::string text(const glm::dmat4& value) {
  // USD multiplies rows from the left, so its rows are our columns.
  std::string rows;
  for (int i = 0; i < 3; ++i) rows += text(vec4(value[i])) + ",";
  return fmt::format("({}({},{},{},1))", rows, text(value[3].x), text(value[3].y), text(value[3].z));
}

std::string text(const std::string& value) {
  std::string quoted = "\"";
  for (const char letter : exports::as_valid_utf8(value)) {
    const auto code = static_cast<unsigned char>(letter);
    quoted += code < 0x20 || letter == '"' || letter == '\\' ? fmt::format("\\x{:02x}", code) : std::string(1, letter);
  }
  return quoted + '"';
}

std::string Names::operator()(std::string_view name) {
  std::string plain(name.substr(0, 60));
  std::ranges::replace_if(
      plain, [](unsigned char letter) { return letter >= 0x80 || std::isalnum(letter) == 0; }, '_');
  if (plain.empty() || std::isdigit(plain[0]) != 0) plain.insert(0, 1, '_');
  while (!taken_.insert(plain).second) plain += fmt::format("_{}", taken_.size());
  return plain;
}

size_t Samples::add(uint32_t frame, std::string value) {
  const size_t before = lines_.size();
  const auto write = [&] { lines_.append(text(frame_)).append(": ").append(latest_) += ",\n"; };
  const bool is_new = lines_.empty() || value != latest_;
  if (is_new && !is_written_ && !lines_.empty()) write();
  frame_ = frame;
  latest_ = std::move(value);
  if ((is_written_ = is_new)) write();
  return lines_.size() - before;
}

std::string Samples::take() {
  // A value that has changed must be seen to hold to the end, or it would drift towards the next clip's first.
  if (!is_written_ && lines_.find('\n') + 1 < lines_.size()) lines_ += fmt::format("{}: {},\n", frame_, latest_);
  return std::exchange(lines_, {});
}

Prim& Prim::add(std::string_view child_type, std::string child_name) {
  std::string child_path = path + "/" + child_name;
  return children.emplace_back(Prim{std::string(child_type), std::move(child_name), std::move(child_path)});
}

void Prim::apply(std::string_view schema) {
  metadata.push_back(fmt::format("prepend apiSchemas = [\"{}\"]", schema));
}

void Prim::instance(const std::string& file, std::span<const std::string> prims) {
  std::string references;
  for (const std::string& prim : prims)
    references += fmt::format("{}@./{}@<{}>", references.empty() ? "" : ", ", file, prim);
  metadata.insert(metadata.end(), {"instanceable = true", "prepend references = [" + references + "]"});
}

std::string Prim::layer(std::string_view header, Part part) {
  std::string out = fmt::format("#usda 1.0\n(\n{})\n\n", header);
  for (Prim& child : children) write_prim(child, part, "", out);
  return out;
}

}  // namespace throng::usd
