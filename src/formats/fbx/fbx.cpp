#include "formats/fbx/fbx.hpp"

#include "formats/fbx/clips.hpp"
#include "source/validate.hpp"
#include "throng/limits.hpp"

namespace throng::formats::fbx {

void read(Import& import, Bytes file) {
  const Document document(import, file);
  std::vector<Take> takes;
  for (const Object& object : document.objects) {
    if (object.kind != "AnimationStack") continue;
    check_limit("clips or more", takes.size() + 1, limits::clips);
    takes.push_back(about(object, [&] { return Take(import, document, object); }));
  }
  const Rig rig(import, document, takes);
  read_clips(import, document, rig, read_meshes(import, document, rig), takes);
}

}  // namespace throng::formats::fbx
