// A game for the tests of footwork.hpp: `game SCENE PORT` or `game SCENE FILE`.
#include <cctype>
#include <iostream>
#include <limits>

#include "footwork.hpp"

namespace {

constexpr double kStep = 1.0 / 60;
const std::string kHero = "h\xc3\xa9ro \"one\"\\\t";
const std::string kWindow = "montage.slash.window.0.";

struct Game {
  footwork::Client client;
  double time = 0, x = 0, speed = 600;

  explicit Game(const footwork::Options& options) : client(options) {
    client.settings(R"({
      "style": {"default": {"speed_limit": "fixed_speed"}},
      "move": {"slash": {"montage": "slash"}},
      "montage": {"slash": {"length": 1, "window": [
        {"kind": "approach", "start": 0.1, "end": 0.45},
        {"kind": "melee_trace", "start": 0.45, "end": 0.7}]}}})");
    footwork::Actor actor;
    actor.radius = 34;
    actor.half_height = 88;
    for (const std::string& name : {kHero, std::string("dummy")}) {
      actor.name = name;
      client.actor(actor);
      ++actor.team;
    }
    client.box({{0, 0, -50}, {4000, 4000, 100}});
    client.triangles({{{{0, 900, 0}, {100, 900, 0}, {0, 900, 100}}}});
    send_frame();
  }

  void send_frame() {
    std::vector<footwork::Sample> actors(3);
    const double nan = std::numeric_limits<double>::quiet_NaN();
    actors[0].name = kHero;
    actors[0].position = {x, -0.25, 88};
    actors[0].yaw = 0;
    actors[0].values = {{"stamina", 0.5}, {"broken", nan}};
    actors[1].name = "dummy";
    actors[1].position = {600, -0.25, 88};
    actors[2].name = "lost";
    actors[2].position = {nan, 0, 0};
    client.frame(time, actors);
  }

  void step() {
    time += kStep;
    send_frame();
  }

  // The glide takes frames 7 to 27, and stops at a gap of 150 cm.
  void attack() {
    client.attack(time, kHero, "slash", "dummy");
    for (int frame = 1; frame <= 60; ++frame) {
      if (frame > 6 && frame <= 27) x = std::fmin(x + speed * kStep, 382);
      step();
      if (frame == 28 && x > 352) client.hit(time, kHero, "dummy");
    }
    client.attack_end(time, kHero);
  }

  // Stands until it has taken `count` values. Only the speed changes how it plays.
  void take_values(int count) {
    for (; count > 0; step()) {
      std::this_thread::sleep_for(std::chrono::milliseconds(16));
      client.poll([&](const std::string& key, const footwork::Value& value) {
        const bool is_speed = key == kWindow + "max_approach_speed_override" && value.number;
        const bool is_known =
            is_speed || (key == kWindow + "override_speed_limit" && value.flag == true) ||
            (key == kWindow + "speed_limit_override" && value.text == "fixed_speed");
        if (is_speed) speed = *value.number;
        if (is_known) --count;
        return is_known;
      });
    }
  }
};

}  // namespace

int main(int count, char** words) {
  if (count != 3) return 2;
  const std::string scene = words[1], to = words[2];
  footwork::Options options;
  options.engine = "unreal";
  options.reports_hits = true;
  options.retry = std::chrono::milliseconds(20);
  options.linger = std::chrono::seconds(30);
  if (std::isdigit(to[0])) options.port = static_cast<std::uint16_t>(std::stoi(to));
  if (!std::isdigit(to[0])) options.file = to;
  if (scene == "flood") options.queue_bytes = 1 << 16;

  Game game(options);
  if (scene == "flood") {
    // Far more than the system's socket buffers hold.
    for (int frame = 1; frame < 100000; ++frame) {
      game.step();
      if (frame % 1000 == 0) game.client.jump(game.time, kHero);
    }
    std::cout << "played" << std::endl;
  } else {
    game.attack();
  }
  if (scene == "retune" || scene == "reconnect") {
    game.take_values(scene == "retune" ? 3 : 2);
    for (; game.x > 0; game.step()) game.x -= 2;
    game.attack();
  }
  game.client.close();
  const footwork::Dropped dropped = game.client.dropped();
  std::cout << "dropped " << std::to_string(dropped.frames) << ' ' << std::to_string(dropped.others)
            << ' ' << game.client.problem() << std::endl;
}
