// Stands in for Unreal around the plugin's engine-free part: `unreal SCENE FILE`.
#include "Core/level.hpp"
#include "Core/machines.hpp"
#include "Core/pawns.hpp"

namespace {

using namespace footwork::unreal;
using footwork::Vec3;

constexpr double kStep = 0.02;

struct World {
  footwork::Client client;
  Pawns pawns{client};

  explicit World(const std::string& file, const std::string& machine = {})
      : client(options(file, machine)) {}

  static footwork::Options options(const std::string& file, const std::string& machine) {
    footwork::Options out;
    out.engine = "unreal";
    out.machine = machine;
    out.file = free_file(file, machine);
    return out;
  }
};

Pawn standing(const std::string& name, double x, double y = 0) {
  Pawn pawn;
  pawn.name = name;
  pawn.position = {x, y, 90};
  pawn.radius = 30;
  pawn.half_height = 90;
  pawn.mode = "Walking";
  return pawn;
}

// The hero walks 200 cm in a second, as ordered. The orc dies halfway, and the hero disarms.
void format(const std::string& file) {
  World world(file);
  Pawns& pawns = world.pawns;
  world.client.settings(R"({"weapon": {"axe": {}}})");
  pawns.actor("hero").weapon = "axe";
  pawns.actor("hero").lock = "orc";
  pawns.set_team("orc", 1);
  pawns.sample("hero").state = "patrol";
  pawns.sample("hero").values["stamina"] = 0.75;
  world.client.move_to(0, "hero", {200, 0, 0});
  for (int frame = 0; frame <= 50; ++frame) {
    const double time = frame * kStep;
    if (frame == 25) {
      pawns.actor("orc").alive = false;
      pawns.actor("hero").weapon = pawns.actor("hero").lock = "";
      world.client.log(time, "orc", "Combat", "struck down", "Warning");
    }
    Pawn hero = standing("hero", 4 * frame), orc = standing("orc", 0, 500);
    hero.joints["ball_l"] = {4.0 * frame + 15, -10, 2};
    pawns.sample("hero").planted["ball_l"] = frame < 25;
    orc.has_capsule = false;
    orc.radius += frame;
    pawns.frame(time, {hero, orc}, {});
  }
}

// One speaks throughout. It slashes from frame 20 to 59, waves from 40 and flinches from 50.
void montages(const std::string& file) {
  World world(file);
  for (int frame = 0; frame < 70; ++frame) {
    const double time = frame * kStep;
    Pawn hero = standing("hero", 0), orc = standing("orc", 500);
    if (frame == 18) world.pawns.attack(time, "hero", "slash", "orc");
    hero.montages.push_back({1, "speak", "", time});
    if (frame >= 20 && frame < 60) hero.montages.push_back({2, "slash", "Swing", time - 0.4});
    if (frame >= 40) hero.montages.push_back({3, "wave", "", time - 0.8});
    if (frame >= 50) hero.montages.push_back({4, "flinch", "", time - 1, false, true});
    // Nobody reports the orc's lunge, which has root motion.
    orc.montages = {{5, "lunge", "", time, true}, {6, "roar", "", time}};
    world.pawns.frame(time, {hero, orc}, {});
  }
}

void vault(const std::string& file) {
  World world(file);
  for (int frame = 0; frame < 50; ++frame) {
    const double time = frame * kStep;
    if (frame == 10) world.pawns.traversal(time, "hero", "vault", "", 100, 30, "over", 0, 0);
    world.pawns.frame(time, {standing("hero", 4 * frame)}, {});
  }
}

// The hero runs at 500 cm/s. The client joined 7 s late, has a ping of 100 ms, and has numbered
// its actors differently.
void network(const std::string& file) {
  for (const NetMode mode : {NetMode::kServer, NetMode::kClient}) {
    const bool is_server = mode == NetMode::kServer;
    const std::string machine = machine_name(mode, -1);
    World world(file, machine);
    const Identity hero{is_server ? "Hero_C_3" : "Hero_C_0", "Hero_C", false, "", "12"};
    const Identity guard{"Orc_C_1", "Orc_C", true, "Keep", ""};
    const Identity preview{"Hero_C_1", "Hero_C", false, "", ""};
    for (int frame = 0; frame <= 50; ++frame) {
      const double time = frame * kStep;
      world.pawns.frame(is_server ? time + 7 : time,
                        {standing(actor_name(hero, machine), 500 * time),
                         standing(actor_name(guard, machine), 0, 500),
                         standing(actor_name(preview, machine), 0, 900)},
                        is_server ? time + 7 : server_time(time + 6.95, 100));
    }
  }
}

// The hero stands at the origin for 4 s, and a crate streams in after the first.
void level(const std::string& file) {
  World world(file);
  double time = 0;
  Level near_by(world.client, 1000, false,
                [&](const std::string& text) { world.client.log(time, {}, "Footwork", text); });
  const auto box = [](const Pose& pose, const std::array<double, 3>& size) {
    return [=] {
      Shapes shapes;
      shapes.add_box(pose, size);
      return shapes;
    };
  };
  const auto strip = [](int quads, double y) {
    return [=] {
      Shapes shapes;
      for (double x = 0.123; quads > x; ++x) {
        shapes.add_quad({x, y, 5}, {x + 1, y, 5}, {x + 1, y + 1, 5}, {x, y + 1, 5});
      }
      return shapes;
    };
  };
  const auto scan = [&](const Level::Scan&) {
    // On its side, and turned so that its local Z points along (0.6, 0.8).
    const Pose lying{{300, 0, 50}, {{{-0.8, 0.6, 0}, {0, 0, 1}, {0.6, 0.8, 0}}}};
    near_by.add({"block", true, true, true}, box(lying, {200, 100, 40}));
    const Pose tilted{{0, 1000, 0}, {{{0.8, 0, 0.6}, {0, 1, 0}, {-0.6, 0, 0.8}}}};
    near_by.add({"ramp"}, box(tilted, {100, 20, 10}));
    near_by.add({"pillar"}, [] {
      Shapes shapes;
      shapes.add_capsule({{0, 2000, 0}}, 50, 200);
      return shapes;
    });
    near_by.add({"road"}, strip(2000, 3000));
    near_by.add({"wall", true, true}, strip(1000, 4000));
    near_by.add({"trigger", false}, box({}, {1, 1, 1}));
    near_by.add({"door", true, false, true}, box({}, {2, 2, 2}));
    near_by.add({"barrel", true, true, true, true}, box({}, {3, 3, 3}));
    near_by.add({"statue"}, [] { return Shapes(); });
    if (time > 1) near_by.add({"crate"}, box({{-300, 0, 25}}, {50, 50, 50}));
    // A slope, 100 km long and 10 squares wide, with a hole at one corner.
    const auto height = [](double x, double y) {
      return x == 0 && y == -1500 ? std::nullopt : std::optional(x / 10);
    };
    near_by.add({"land"}, Terrain{{0, -1500, 0}, {1e7, -500, 1e6}, 100, height});
  };
  for (int frame = 0; frame < 200; ++frame) {
    time = frame * kStep;
    const Pawn hero = standing("hero", 0);
    near_by.update(time, {hero.position}, scan);
    world.pawns.frame(time, {hero}, {});
  }
}

}  // namespace

int main(int count, char** words) {
  const std::map<std::string, void (*)(const std::string&)> scenes = {{"format", format},
                                                                      {"montages", montages},
                                                                      {"vault", vault},
                                                                      {"network", network},
                                                                      {"level", level}};
  if (count != 3 || !scenes.count(words[1])) return 2;
  scenes.at(words[1])(words[2]);
}
