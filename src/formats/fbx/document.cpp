#include "formats/fbx/document.hpp"

#include <map>
#include <unordered_map>

namespace throng::formats::fbx {
namespace {

/// A property's name, two types and its flags come before its value.
constexpr size_t first_value = 4;

/// Binary has "Arm\0\1Model", and text "Model::Arm".
std::string name_of(const Value& value) {
  const std::string text = value.text();
  if (value.kind == Value::Kind::bytes) return text.substr(0, text.find('\0'));
  const size_t colons = text.find("::");
  return colons == std::string::npos ? text : text.substr(colons + 2);
}

}  // namespace

const Record* Object::property(std::string_view key) const {
  for (const Record* holder : {record, defaults}) {
    if (holder == nullptr) continue;
    for (const Record& entry : (*holder)["Properties70"].children) {
      if (entry.value().bytes == key && entry.values.size() > first_value) return &entry;
    }
  }
  return nullptr;
}

double Object::number(std::string_view key, double absent) const {
  return vector(key, dvec3(absent)).x;
}

dvec3 Object::vector(std::string_view key, dvec3 absent) const {
  const Record* entry = property(key);
  if (entry == nullptr) return absent;
  const auto part = [&](size_t axis) {
    return entry->values[std::min(first_value + axis, entry->values.size() - 1)].number;
  };
  return {part(0), part(1), part(2)};
}

std::string Object::text(std::string_view key) const {
  const Record* entry = property(key);
  return entry != nullptr ? entry->value(first_value).text() : "";
}

std::vector<const Object*> Object::inputs_of(std::string_view wanted_kind, std::string_view wanted_type) const {
  std::vector<const Object*> found;
  for (const auto& [object, key] : inputs) {
    if (key.empty() && object->kind == wanted_kind && (wanted_type.empty() || object->type == wanted_type))
      found.push_back(object);
  }
  return found;
}

Document::Document(Import& import, Bytes file) {
  const std::string_view text = as_text(file);
  root = text.starts_with("Kaydara FBX Binary") ? parse_binary(import, text) : parse_text(import, text);
  for (const std::string_view part : {"Objects", "Connections"}) {
    if (!root[part].exists()) fail(ErrorCode::bad_file, "this FBX file is damaged or cut off: it has no {}", part);
  }
  const Record& header = root["FBXHeaderExtension"];
  by_blender = header["Creator"].value().bytes.starts_with("Blender");
  // Version 7.7 brought a shorter tick, and says whether it is in use.
  constexpr int64_t old_ticks = 127;
  const Record& ticks = header["OtherFlags"]["TCDefinition"];
  if (ticks.exists() ? ticks.value().whole != old_ticks && header["FBXHeaderVersion"].value().whole >= 1004
                     : header["FBXVersion"].value().whole >= 8000) {
    ticks_per_second = 141'120'000;
  }
  settings.record = &root["GlobalSettings"];
  const double centimetres = settings.number("UnitScaleFactor", 1);
  if (!(centimetres > 0)) fail(ErrorCode::bad_file, "its UnitScaleFactor is {}, and must be positive", centimetres);
  metres_per_unit = centimetres / 100;
  read_objects();
}

void Document::read_objects() {
  std::map<std::string_view, const Record*> defaults;
  for (const Record& kind : root["Definitions"].children) defaults[kind.value().bytes] = &kind["PropertyTemplate"];

  const std::vector<Record>& records = root["Objects"].children;
  objects.reserve(records.size());
  std::unordered_map<int64_t, Object*> by_id;
  for (const Record& record : records) {
    if (record.values.size() < 3) continue;
    objects.push_back({record.name, record.value(2).bytes, name_of(record.value(1)), &record, defaults[record.name]});
    by_id.emplace(record.value().whole, &objects.back());
  }
  for (const Record& connection : root["Connections"].children) {
    // Each end is an object, "O", or a property, "P", whose name then follows the identifier.
    const std::string_view ends = connection.value().bytes;
    const size_t second = ends.starts_with('P') ? 3 : 2;
    const auto from = by_id.find(connection.value(1).whole);
    const auto to = by_id.find(connection.value(second).whole);
    if (from == by_id.end() || to == by_id.end()) continue;
    const std::string_view key = ends.ends_with('P') ? connection.value(second + 1).bytes : "";
    to->second->inputs.push_back({from->second, key});
    from->second->outputs.push_back({to->second, key});
  }
}

}  // namespace throng::formats::fbx
