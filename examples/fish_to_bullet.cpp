// Takes one fish out of a swarm and hands it to Bullet, which drops it on the floor. Draws fish_to_bullet.png.
#include <btBulletDynamicsCommon.h>

#include <algorithm>
#include <iostream>
#include <throng/bake.hpp>
#include <throng/builtin.hpp>
#include <throng/formats.hpp>
#include <throng/renderer.hpp>

namespace {

constexpr float frame_seconds = 1.0F / 60;

btVector3 to_bullet(throng::Vec3 v) {
  return {v.x, v.y, v.z};
}

/// A world with gravity, and a floor at y = 0.
struct Physics {
  Physics() {
    floor.setFriction(1);
    world.addRigidBody(&floor);
  }

  btDefaultCollisionConfiguration configuration;
  btCollisionDispatcher dispatcher{&configuration};
  btDbvtBroadphase broadphase;
  btSequentialImpulseConstraintSolver solver;
  btStaticPlaneShape plane{{0, 1, 0}, 0};
  btRigidBody floor{0, nullptr, &plane};
  btDiscreteDynamicsWorld world{&dispatcher, &broadphase, &solver, &configuration};
};

/// A prop as a rigid box. Bullet turns a body about its centre of mass, which is not the figure's origin.
class Body {
 public:
  Body(btDynamicsWorld& world, const throng::Prop& prop, float kilograms)
      : world_(world),
        scale_(prop.transform.scale),
        centre_((to_bullet(prop.box.min) + to_bullet(prop.box.max)) * to_bullet(scale_) / 2),
        shape_(((to_bullet(prop.box.max) - to_bullet(prop.box.min)) * to_bullet(scale_) / 2).absolute()),
        body_(kilograms, nullptr, &shape_, inertia(kilograms)) {
    const auto [x, y, z, w] = prop.transform.rotation;
    const btTransform figure(btQuaternion(x, y, z, w).normalized(), to_bullet(prop.transform.position));
    body_.setCenterOfMassTransform(btTransform(figure.getBasis(), figure * centre_));
    body_.setLinearVelocity(to_bullet(prop.velocity));
    world_.addRigidBody(&body_);
  }
  Body(const Body&) = delete;
  Body& operator=(const Body&) = delete;
  ~Body() { world_.removeRigidBody(&body_); }

  [[nodiscard]] bool is_at_rest() const { return !body_.isActive(); }
  [[nodiscard]] throng::Transform transform() const {
    const btVector3 p = body_.getWorldTransform() * -centre_;
    const btQuaternion q = body_.getOrientation();
    return {{p.x(), p.y(), p.z()}, {q.x(), q.y(), q.z(), q.w()}, scale_};
  }

 private:
  [[nodiscard]] btVector3 inertia(float kilograms) const {
    btVector3 moments;
    shape_.calculateLocalInertia(kilograms, moments);
    return moments;
  }

  btDynamicsWorld& world_;
  throng::Vec3 scale_;
  btVector3 centre_;
  btBoxShape shape_;
  btRigidBody body_;
};

void require(bool holds, const char* what) {
  if (!holds) throw std::runtime_error(std::string("expected that ") + what);
}

}  // namespace

int main() try {
  const throng::Figure fish = throng::bake(throng::builtin_source("fish").value()).value();
  throng::Renderer renderer =
      throng::Renderer::create({.width = 640, .height = 360, .outputs = {throng::Output::id}, .cascades = 1}).value();
  throng::Stage& stage = renderer.stage();
  throng::Seconds now{};
  const auto next_frame = [&] { renderer.update(now += throng::Seconds(frame_seconds)).value(); };

  const throng::CrowdId school = stage.add_crowd(fish, 120).value();
  stage.add_swarm(school, {.centre = {0, 1.6F, 0}, .half_size = {3, 0.8F, 3}, .target = {0, 1.6F, 0}, .speed = 1})
      .value();
  for (int frame = 0; frame < 30; ++frame) next_frame();

  // The answer comes when the frame is done. An engine with frames in flight checks for it in each one.
  const throng::Member caught = stage.member(school, 7).value();
  const auto answer = stage.offer(caught).value();
  while (!answer->has_value()) next_frame();
  const throng::Prop prop = answer->value().value();
  stage.accept_offer(caught).value();
  require(!stage.member(school, 7), "the fish left its school");

  // From here on it is a crowd of one, frozen in the pose that it had, and Bullet places it.
  const throng::CrowdId loose = stage.add_crowd(prop.figure, 1, {.origin = prop.origin}).value();
  const throng::ClipState& pose = prop.clips.front();
  stage.play(loose, 0, std::array{throng::Playback{.clip = pose.clip, .offset = pose.time, .speed = 0}}).value();
  Physics physics;
  const Body body(physics.world, prop, 1);
  for (int frame = 1; frame <= 1200 && !body.is_at_rest(); ++frame) {
    physics.world.stepSimulation(frame_seconds, 0);
    stage.place(loose, 0, std::array{body.transform()}).value();
    next_frame();
    if (frame != 6) continue;
    const btVector3 drift = (to_bullet(body.transform().position) - to_bullet(prop.transform.position)) / 0.1F;
    require(to_bullet(prop.velocity).length() > 0.1F, "the fish was swimming");
    require(((drift - to_bullet(prop.velocity)) * btVector3(1, 0, 1)).length() < 0.01F, "it kept its velocity");
  }
  const auto [x, y, z] = body.transform().position;
  require(body.is_at_rest() && y > 0 && y < 0.25F, "it came to rest on the floor");

  renderer.draw({.eye = {x + 0.5 * x + 0.9, 0.5, z + 0.5 * z + 0.9}, .target = {x, 0.5, z}}, now).value();
  throng::write_png(renderer.picture().value(), "fish_to_bullet.png").value();
  const throng::Raster ids = renderer.ids().value();
  const throng::Member drawn = stage.member(loose, 0).value();
  require(std::ranges::any_of(ids.values, [&](uint32_t id) { return stage.member_with_id(id) == drawn; }),
          "it is in the picture");
  std::cout << "It fell from " << prop.transform.position.y << " m, and lies at " << x << ", " << y << ", " << z
            << '\n';
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
