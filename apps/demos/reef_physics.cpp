#include "demos/reef_physics.hpp"

#include <btBulletDynamicsCommon.h>

#include <deque>

namespace throng::demos::reef {
namespace {

constexpr int steps_per_second = 120;
/// What buoyancy leaves of gravity.
constexpr float sinking = 2;

btVector3 to_bullet(Vec3 v) {
  return {v.x, v.y, v.z};
}

/// The convex hull of a prop's pose. Bullet turns a body about its centre of mass, which is not the figure's origin.
class Hull final : public Physics::Body {
 public:
  Hull(btDynamicsWorld& world, const Prop& prop)
      : world_(world),
        scale_(prop.transform.scale),
        centre_((to_bullet(prop.box.min) + to_bullet(prop.box.max)) * to_bullet(scale_) / 2) {
    for (const Vec3 point : prop.mesh.positions) shape_.addPoint(to_bullet(point) * to_bullet(scale_) - centre_, false);
    shape_.optimizeConvexHull();
    shape_.setMargin(0.005F);
    shape_.recalcLocalAabb();
    btVector3 inertia;
    shape_.calculateLocalInertia(1, inertia);
    body_.setMassProps(1, inertia);

    const auto [x, y, z, w] = prop.transform.rotation;
    const btTransform figure(btQuaternion(x, y, z, w).normalized(), to_bullet(prop.transform.position));
    body_.setCenterOfMassTransform(btTransform(figure.getBasis(), figure * centre_));
    body_.setLinearVelocity(to_bullet(prop.velocity));
    body_.setAngularVelocity(figure.getBasis() * btVector3(0.4F, 0, 2));  // It keels over.
    body_.setDamping(0.75F, 0.75F);
    body_.setFriction(1);
    body_.setSleepingThresholds(0.1F, 0.8F);  // Bullet's own would stop it in mid-water.
    world_.addRigidBody(&body_);
  }
  Hull(const Hull&) = delete;
  Hull& operator=(const Hull&) = delete;
  ~Hull() override { world_.removeRigidBody(&body_); }

  [[nodiscard]] bool is_at_rest() const override { return !body_.isActive(); }
  [[nodiscard]] Transform transform() const override {
    const btVector3 p = body_.getWorldTransform() * -centre_;
    const btQuaternion q = body_.getOrientation();
    return {{p.x(), p.y(), p.z()}, {q.x(), q.y(), q.z(), q.w()}, scale_};
  }

 private:
  btDynamicsWorld& world_;
  Vec3 scale_;
  btVector3 centre_;
  btConvexHullShape shape_;
  btRigidBody body_{1, nullptr, &shape_};
};

}  // namespace

struct Physics::World {
  void add_fixed(std::unique_ptr<btCollisionShape> shape, Vec3 position) {
    btRigidBody& body = fixed.emplace_back(0, nullptr, shapes.emplace_back(std::move(shape)).get());
    body.setWorldTransform(btTransform(btQuaternion::getIdentity(), to_bullet(position)));
    body.setFriction(1);
    dynamics.addRigidBody(&body);
  }

  btTriangleMesh sand;
  std::vector<std::unique_ptr<btCollisionShape>> shapes;
  std::deque<btRigidBody> fixed;
  btDefaultCollisionConfiguration configuration;
  btCollisionDispatcher dispatcher{&configuration};
  btDbvtBroadphase broadphase;
  btSequentialImpulseConstraintSolver solver;
  btDiscreteDynamicsWorld dynamics{&dispatcher, &broadphase, &solver, &configuration};
};

Physics::Physics(const Floor& floor) : world_(std::make_unique<World>()) {
  world_->dynamics.setGravity({0, -sinking, 0});
  const std::vector<Vec3>& corners = floor.triangles;
  for (size_t i = 0; i < corners.size(); i += 3) {
    world_->sand.addTriangle(to_bullet(corners[i]), to_bullet(corners[i + 1]), to_bullet(corners[i + 2]));
  }
  world_->add_fixed(std::make_unique<btBvhTriangleMeshShape>(&world_->sand, true), {});
  for (const auto& [centre, radius] : floor.boulders)
    world_->add_fixed(std::make_unique<btSphereShape>(radius), centre);
}

Physics::~Physics() = default;

std::unique_ptr<Physics::Body> Physics::add(const Prop& prop) {
  return std::make_unique<Hull>(world_->dynamics, prop);
}

void Physics::run_to(Seconds now, int64_t most) {
  const int64_t due = std::llround(now.count() * steps_per_second);
  for (steps_ = std::max(steps_, due - most); steps_ < due; ++steps_) {
    world_->dynamics.stepSimulation(1.0F / steps_per_second, 0);
  }
}

}  // namespace throng::demos::reef
