// What the machines of an Unreal game must agree on: names, the clock and files. MIT licence.
#pragma once

#include "footwork.hpp"

namespace footwork::unreal {

enum class NetMode { kStandalone, kServer, kClient };

// Empty in a standalone game. The editor numbers its clients from 1, and a packaged game has -1.
inline std::string machine_name(NetMode mode, int editor_instance) {
  if (mode == NetMode::kStandalone) return {};
  if (mode == NetMode::kServer) return "server";
  return editor_instance > 1 ? "client" + std::to_string(editor_instance) : "owner";
}

struct Identity {
  std::string object, type;  // Such as BP_Orc_C_3 and BP_Orc_C.
  bool is_placed = false;    // It was loaded with a level.
  std::string sublevel;      // Empty in the persistent level.
  std::string net_guid;      // Empty unless it is replicated.
};

// Each machine numbers the actors that it spawns by itself, so only a placed actor's own name is
// the same on all of them. One that no other machine knows gets a name that no other can have.
inline std::string actor_name(const Identity& actor, const std::string& machine) {
  if (actor.is_placed) return (actor.sublevel.empty() ? "" : actor.sublevel + '/') + actor.object;
  if (machine.empty()) return actor.object;
  if (actor.net_guid.empty()) return actor.object + '@' + machine;
  return actor.type + "_net" + actor.net_guid;
}

// The game state's time is what the server sent, which is half a round trip old when it arrives.
inline double server_time(double game_state_time, double ping_ms) {
  return game_state_time + ping_ms / 2000;
}

// The first of play.jsonl, play-2.jsonl and so on that does not exist, in a folder that does.
// A machine's name goes before the extension.
inline std::string free_file(std::string stem, const std::string& machine) {
  const std::string extension = ".jsonl";
  if (detail::utf8_path(stem).extension() == extension) stem.resize(stem.size() - extension.size());
  const std::string ending = (machine.empty() ? "" : '.' + machine) + extension;
  std::error_code ignored;  // The client reports a file that it cannot write.
  std::filesystem::create_directories(detail::utf8_path(stem).parent_path(), ignored);
  std::string file = stem + ending;
  for (int number = 2; std::filesystem::exists(detail::utf8_path(file), ignored); ++number) {
    file = stem + '-' + std::to_string(number) + ending;
  }
  return file;
}

}  // namespace footwork::unreal
