// Steps a crowd with DetourCrowd for the benchmark. All is in metres and native binary numbers.
//
// In: the number of agents and whether to sample coarsely, as int32; the floor's side and the time
// step; each agent's position, velocity and goal; then one byte for each step that is wanted.
// Out, for each step: its seconds, and each agent's position.

#include <DetourCrowd.h>
#include <DetourNavMesh.h>
#include <DetourNavMeshBuilder.h>

#include <chrono>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <vector>

namespace {

void Require(bool holds, const char* what) {
  if (holds) return;
  std::fprintf(stderr, "detour.cpp: cannot %s\n", what);
  std::exit(1);
}

template <typename T>
T Read() {
  T value;
  Require(std::fread(&value, sizeof value, 1, stdin) == 1, "read the scene");
  return value;
}

// One square around the origin.
void MakeFloor(float side, dtNavMesh& mesh) {
  const unsigned short vertices[] = {0, 0, 0, 0, 0, 1, 1, 0, 1, 1, 0, 0};
  const unsigned short polygon[] = {0, 1, 2, 3, 0xffff, 0xffff, 0xffff, 0xffff};
  const unsigned short flags = 1;
  const unsigned char area = 0;
  dtNavMeshCreateParams params{};
  params.verts = vertices;
  params.vertCount = params.nvp = 4;
  params.polys = polygon;
  params.polyFlags = &flags;
  params.polyAreas = &area;
  params.polyCount = 1;
  params.bmin[0] = params.bmin[2] = -side / 2;
  params.bmax[0] = params.bmax[2] = side / 2;
  params.bmax[1] = params.walkableHeight = 2;
  params.walkableClimb = 0.45f;
  params.cs = side;
  params.ch = 0.05f;
  unsigned char* data = nullptr;
  int size = 0;
  Require(dtCreateNavMeshData(&params, &data, &size), "make the navmesh");
  Require(dtStatusSucceed(mesh.init(data, size, DT_TILE_FREE_DATA)), "load the navmesh");
}

void AddAgent(dtCrowd& crowd, dtPolyRef floor) {
  dtCrowdAgentParams params{};
  params.radius = 0.4f;
  params.height = 1.76f;
  params.maxAcceleration = 2.5f;
  params.maxSpeed = 1.4f;
  // It takes its 6 neighbours from the first 32 that it finds, so a longer range misses near ones.
  params.collisionQueryRange = 2;
  params.updateFlags = DT_CROWD_OBSTACLE_AVOIDANCE;
  const float position[] = {Read<float>(), 0, Read<float>()};
  const float velocity[] = {Read<float>(), 0, Read<float>()};
  const float goal[] = {Read<float>(), 0, Read<float>()};
  const int id = crowd.addAgent(position, &params);
  Require(id >= 0 && crowd.getAgent(id)->state == DT_CROWDAGENT_STATE_WALKING, "place an agent");
  Require(crowd.requestMoveTarget(id, floor, goal), "give an agent its goal");
  for (int axis : {0, 2}) crowd.getEditableAgent(id)->vel[axis] = velocity[axis];
}

}  // namespace

int main() {
  const int count = Read<int32_t>(), coarse = Read<int32_t>();
  const float side = Read<float>(), dt = Read<float>();
  // Its proximity grid counts four entries for each agent in 16 bits.
  Require(count * 4 < 0xffff, "hold so many agents");
  dtNavMesh mesh;
  MakeFloor(side, mesh);
  dtCrowd crowd;
  Require(crowd.init(count, 0.4f, &mesh), "make the crowd");
  if (coarse) {
    dtObstacleAvoidanceParams sampling = *crowd.getObstacleAvoidanceParams(0);
    sampling.adaptiveDivs = 5;
    sampling.adaptiveRings = 2;
    sampling.adaptiveDepth = 1;
    crowd.setObstacleAvoidanceParams(0, &sampling);
  }
  const dtPolyRef floor = mesh.getPolyRefBase(mesh.getTileAt(0, 0, 0));
  for (int id = 0; id < count; ++id) AddAgent(crowd, floor);

  while (std::getchar() != EOF) {
    const auto began = std::chrono::steady_clock::now();
    crowd.update(dt, nullptr);
    const std::chrono::duration<float> took = std::chrono::steady_clock::now() - began;
    std::vector<float> out{took.count()};
    for (int id = 0; id < count; ++id) {
      for (int axis : {0, 2}) out.push_back(crowd.getAgent(id)->npos[axis]);
    }
    std::fwrite(out.data(), sizeof(float), out.size(), stdout);
    std::fflush(stdout);
  }
}
