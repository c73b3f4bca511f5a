// Adding to a scene file that somebody has written.
#include <rapidcheck.h>

#include "scene/files.hpp"
#include "throng/shot.hpp"

namespace throng::test {
namespace {

class Editing : public testing::Test, public SceneFolder {
 protected:
  const Scene additions{.areas = {{"a \"}\"", "POLYGON ((0 0, 1 0, 1 1))", 2}},
                        .lines = {{"l", "LINESTRING (0 0, 1 1)"}},
                        .cameras = {{"c", DVec3{1, 2, 3}}}};
};

TEST_F(Editing, AnEntryGoesAfterTheLastAndItsComment) {
  const auto file = write(
      "{\n  \"version\": 1, // One.\n  \"lines\": {\n    \"k\": \"LINESTRING (0 0, 2 2)\" // The } door.\n  }\n}\n");
  add_to_scene(file, {.lines = additions.lines}).value();
  EXPECT_EQ(read_text(file),
            "{\n  \"version\": 1, // One.\n  \"lines\": {\n    \"k\": \"LINESTRING (0 0, 2 2)\", // The } door.\n"
            "    \"l\": \"LINESTRING (0 0, 1 1)\"\n  }\n}\n");
}

TEST_F(Editing, ANameThatIsTakenChangesNothing) {
  const auto file = write(R"({"version": 1})");
  add_to_scene(file, additions).value();
  const std::string once = read_text(file);
  EXPECT_TRUE(fails_with(add_to_scene(file, {.areas = additions.areas}), ErrorCode::bad_file, "twice"));
  EXPECT_TRUE(
      fails_with(add_to_scene(file, {.cameras = additions.cameras}), ErrorCode::invalid_argument, "another camera"));
  EXPECT_EQ(read_text(file), once);
}

TEST_F(Editing, EveryByteOfAnyFileStaysInOrder) {
  EXPECT_TRUE(rc::check([&] {
    const auto one_of = [](const std::vector<std::string>& choices) {
      return *rc::gen::resize(100, rc::gen::elementOf(choices));
    };
    const auto gap = [&] { return one_of({"", " ", "\r\n", "/* ,\"}] */", " // \"areas\": { \n", "/**/"}); };
    const auto key = [&](const std::string& name, const std::vector<std::string>& values) {
      return one_of({"", "," + gap() + name + gap() + ":" + gap() + one_of(values) + gap()});
    };
    const std::string text =
        one_of({"", "\xEF\xBB\xBF"}) + gap() + R"({"title": "\"cameras\": [\\", "version": 1)" +
        key(R"("\u0061reas")",
            {"{" + gap() + "}", R"x({"lines": "POLYGON ((0 0, 2 0, 2 2))")x" + gap() + one_of({"", ","}) + "}"}) +
        key(R"("cameras")", {"[" + gap() + "]", R"({"fov": 9})", R"("Set's")", R"([{"fov": 9},)" + gap() + "]"}) +
        one_of({"", ","}) + gap() + "}" + gap();
    const auto file = write(text);
    const Scene before = read_scene(file).value();
    add_to_scene(file, additions).value();
    const Scene after = read_scene(file).value();
    RC_ASSERT(after.areas.size() == before.areas.size() + 1 && after.areas.back() == additions.areas[0]);
    RC_ASSERT(after.cameras.size() == before.cameras.size() + 1 && after.lines == additions.lines);
    size_t found = 0;
    for (const char letter : read_text(file)) found += found < text.size() && letter == text[found] ? 1 : 0;
    RC_ASSERT(found == text.size());
  }));
}

}  // namespace
}  // namespace throng::test
