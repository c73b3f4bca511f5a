#include "usd/cameras.hpp"

#include <numbers>

namespace throng::usd {
namespace {

/// USD gives lenses in tenths of the stage's unit, so this is a film back of 36 mm.
constexpr float film_width = 0.36F;
constexpr float lens_units = 10;

/// From a space that looks down -Z, as USD's cameras and lights do.
glm::dmat4 facing(dvec3 forward, dvec3 up) {
  const dvec3 back = -glm::normalize(forward);
  dvec3 right = glm::cross(up, back);
  if (glm::length(right) < 1e-9)
    right = glm::cross(std::abs(back.y) < 0.5 ? dvec3(0, 1, 0) : dvec3(0, 0, -back.y), back);
  right = glm::normalize(right);
  return glm::dmat3(right, glm::cross(back, right), back);
}

}  // namespace

void add_cameras(Prim& world, const Shot& shot, const UsdOptions& options, uint32_t last_frame) {
  Prim& all = world.add("Scope", "Cameras");
  Names names;
  for (uint32_t index = 0; index < shot.cameras().size(); ++index) {
    const Camera first = shot.camera(index, {}).value();
    const float height =
        first.orthographic_height ? *first.orthographic_height * lens_units : film_width / options.aspect;
    Prim& prim = all.add("Camera", names(shot.cameras()[index]));
    prim.set("token projection = \"{}\"", first.orthographic_height ? "orthographic" : "perspective");
    prim.set("float horizontalAperture = {}", text(height * options.aspect));
    prim.set("float verticalAperture = {}", text(height));
    prim.set("float2 clippingRange = {}",
             text(vec2(first.near_plane, std::min(first.far_plane, 1e6F * first.near_plane))));
    prim.set("double shutter:close = {}", text(shot.shutter()));
    prim.set(R"(uniform token[] xformOpOrder = ["xformOp:transform"])");
    Samples& place = prim.animate("matrix4d xformOp:transform");
    Samples& focal_length = prim.animate("float focalLength");
    Samples& focus = prim.animate("float focusDistance");
    Samples& f_stop = prim.animate("float fStop");
    for (uint32_t frame = options.first_frame; frame <= last_frame; ++frame) {
      const Camera camera = shot.camera(index, Seconds(frame / options.fps)).value();
      const dvec3 forward = to_glm(camera.target) - to_glm(camera.eye);
      glm::dmat4 matrix = facing(forward, to_glm(camera.up));
      matrix[3] = {to_glm(camera.eye), 1};
      const float length = height / (2 * std::tan(camera.fov_y / 2));
      place.add(frame, text(matrix));
      focal_length.add(frame, text(length));
      focus.add(frame, text(camera.focus_distance.value_or(glm::length(forward))));
      f_stop.add(frame, text(camera.aperture > 0 ? length / lens_units / camera.aperture : 0.0F));
    }
    // They are small, so they stay in the root layer, where an artist can edit them.
    for (; !prim.animated.empty(); prim.animated.pop_front())
      prim.set("{}.timeSamples = {{\n{}}}", prim.animated.front().declaration, prim.animated.front().take());
  }
}

void add_daylight(Prim& world, const Lighting& lighting) {
  Prim& all = world.add("Scope", "Lights");
  Prim& sun = all.add("DistantLight", "sun");
  sun.set("color3f inputs:color = {}", text(vec3(to_glm(lighting.sun))));
  sun.set("float inputs:angle = {}", text(lighting.sun_degrees));
  // Normalised, its intensity is the irradiance, of which a white surface gives back one part in pi.
  sun.set("bool inputs:normalize = true");
  sun.set("float inputs:intensity = {}", text(std::numbers::pi_v<float> * lighting.exposure));
  sun.set("matrix4d xformOp:transform = {}", text(facing(to_glm(lighting.sun_direction), {0, 1, 0})));
  sun.set(R"(uniform token[] xformOpOrder = ["xformOp:transform"])");
  Prim& sky = all.add("DomeLight", "sky");
  sky.set("color3f inputs:color = {}", text(vec3(to_glm(lighting.sky))));
  sky.set("float inputs:intensity = {}", text(lighting.exposure));
}

}  // namespace throng::usd
