// What a game server asks of a figure, with no GPU: how tall it stands, where its hand is, and when its feet land.
#include <algorithm>
#include <iostream>
#include <throng/figure.hpp>

int main(int count, char** arguments) try {
  using namespace std::chrono_literals;
  if (count != 2) {
    std::cerr << "usage: example_game_server FIGURE.throng, which needs a clip \"walk\" and a socket \"hand.r\"\n";
    return 2;
  }
  const throng::Figure figure = throng::Figure::load(arguments[1]).value();
  const throng::PoseRequest pose{.clip = "walk", .time = 0.25s};
  const throng::PosedMesh body = figure.pose(pose).value();
  const throng::Vec3 hand = figure.socket("hand.r", pose).value().position;
  const std::vector<throng::TimedEvent> events = figure.events("walk", 0s, 2s).value();

  std::cout << "height " << std::ranges::max(body.positions, {}, &throng::Vec3::y).y << " m\n";
  std::cout << "hand at " << hand.x << ' ' << hand.y << ' ' << hand.z << '\n';
  for (const throng::TimedEvent& event : events) std::cout << event.name << " at " << event.time.count() << " s\n";
} catch (const throng::Exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
