// Turns what Unreal's pawns show, and what the game says of them, into frames. MIT licence.
#pragma once

#include <tuple>

#include "footwork.hpp"

namespace footwork::unreal {

// A montage that plays and is not blending out.
struct Montage {
  int instance = 0;  // A later one has a higher number.
  std::string name, section;
  double position = 0;
  bool has_root_motion = false, is_additive = false;
};

// A pawn in one frame.
struct Pawn {
  std::string name;
  Vec3 position;
  std::optional<Vec3> velocity;
  double yaw = 0, radius = 0, half_height = 0;
  bool has_capsule = true;  // Other bounds change with every turn, so the first size is kept.
  std::string mode;
  std::vector<Montage> montages;
  std::map<std::string, Vec3> joints;
};

class Pawns {
 public:
  explicit Pawns(Client& client) : client_(client) {}

  // What the game sets in these two holds until it is set again.
  Actor& actor(const std::string& name) { return known_[name].actor; }
  Sample& sample(const std::string& name) { return known_[name].sample; }
  void forget(const std::string& name) { known_.erase(name); }

  void set_team(const std::string& name, int team) { known_[name].team = team; }

  // Without a target there is no stop distance.
  void steer(const std::string& name, const std::string& target, double stop_distance) {
    sample(name).steering_target = target;
    sample(name).stop_distance = target.empty() ? std::nullopt : std::optional(stop_distance);
  }

  void attack(double time, const std::string& name, std::string_view move,
              std::string_view target) {
    known_[name].acted_at = time;
    client_.attack(time, name, move, target);
  }

  // A play rate of 0 comes from a Blueprint variable that was never set, and is left out.
  void traversal(double time, const std::string& name, std::string_view action,
                 std::string_view reason, double height, double depth, std::string_view montage,
                 double start_time, double play_rate) {
    if (!montage.empty()) known_[name].acted_at = time;
    client_.traversal(time, name, action, reason, height, depth, montage, start_time,
                      play_rate == 0 ? std::nullopt : std::optional(play_rate));
  }

  void frame(double time, const std::vector<Pawn>& pawns, std::optional<double> server_time) {
    std::vector<Sample> samples;
    for (const Pawn& pawn : pawns) {
      Known& known = known_[pawn.name];
      describe(pawn, known);
      Sample& out = samples.emplace_back(known.sample);
      out.name = pawn.name;
      out.position = pawn.position;
      out.velocity = pawn.velocity;
      out.yaw = pawn.yaw;
      out.mode = pawn.mode;
      out.joints = pawn.joints;
      if (const Montage* montage = choose_montage(time, pawn, known)) {
        out.montage = montage->name;
        out.section = montage->section;
        out.montage_time = montage->position;
      }
    }
    client_.frame(time, samples, server_time);
  }

 private:
  // A montage that begins within this many seconds of an attack or a traversal belongs to it.
  static constexpr double kSameAction = 0.25;

  struct Known {
    Actor actor;
    Sample sample;
    std::optional<int> team;
    std::optional<Actor> sent;
    std::optional<double> acted_at;
    std::map<int, double> began_at;  // By montage instance.
  };

  void describe(const Pawn& pawn, Known& known) {
    const auto fields = [](const Actor& a) {
      return std::tie(a.radius, a.half_height, a.has_team, a.team, a.style, a.weapon, a.lock,
                      a.alive, a.targetable);
    };
    known.actor.name = pawn.name;
    known.actor.has_team = known.team.has_value();
    known.actor.team = known.team.value_or(0);
    if (pawn.has_capsule || !known.sent) {
      known.actor.radius = pawn.radius;
      known.actor.half_height = pawn.half_height;
    }
    if (known.sent && fields(*known.sent) == fields(known.actor)) return;
    client_.actor(known.sent.emplace(known.actor));
  }

  // A frame has room for one montage, and a flinch or a line of speech must not hide the attack.
  static const Montage* choose_montage(double time, const Pawn& pawn, Known& known) {
    std::map<int, double> began_at;
    const Montage* best = nullptr;
    std::tuple<bool, bool, bool, double> best_rank;
    for (const Montage& each : pawn.montages) {
      const double began = known.began_at.emplace(each.instance, time).first->second;
      began_at[each.instance] = began;
      const double apart = known.acted_at ? std::fabs(began - *known.acted_at) : kSameAction;
      const bool is_action = apart < kSameAction;
      const auto rank = std::make_tuple(!each.is_additive, is_action, each.has_root_motion,
                                        is_action ? -apart : static_cast<double>(each.instance));
      if (best && rank < best_rank) continue;
      best = &each;
      best_rank = rank;
    }
    known.began_at = std::move(began_at);
    return best;
  }

  Client& client_;
  std::map<std::string, Known> known_;
};

}  // namespace footwork::unreal
