// Unreal's collision shapes as a trace's boxes and triangles, in cm with Z up. MIT licence.
#pragma once

#include "footwork.hpp"

namespace footwork::unreal {

using Triangle = std::array<Vec3, 3>;

// A place, and three axes of length 1 at right angles.
struct Pose {
  Vec3 origin;
  std::array<Vec3, 3> axes{{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}};

  Vec3 at(double x, double y, double z) const {
    return {origin.x + x * axes[0].x + y * axes[1].x + z * axes[2].x,
            origin.y + x * axes[0].y + y * axes[1].y + z * axes[2].y,
            origin.z + x * axes[0].z + y * axes[1].z + z * axes[2].z};
  }
};

// The collision of one body.
struct Shapes {
  std::vector<Box> boxes;
  std::vector<Triangle> triangles;

  std::size_t size() const { return boxes.size() + triangles.size(); }

  // A trace's box can only turn about Z, so a tilted one becomes triangles.
  void add_box(const Pose& pose, const std::array<double, 3>& size) {
    for (std::size_t up = 0; up < 3; ++up) {
      if (std::hypot(pose.axes[up].x, pose.axes[up].y) > kUpright) continue;
      const std::size_t ahead = (up + 1) % 3, side = (up + 2) % 3;
      const double yaw = std::atan2(pose.axes[ahead].y, pose.axes[ahead].x) * 180 / kPi;
      boxes.push_back({pose.origin, {size[ahead], size[side], size[up]}, yaw});
      return;
    }
    // Each of a corner's three bits says at which end of an axis it lies.
    const auto corner = [&](int bits) {
      const auto end = [&](std::size_t axis) { return size[axis] * (bits >> axis & 1 ? .5 : -.5); };
      return pose.at(end(0), end(1), end(2));
    };
    constexpr int kFaces[6][4] = {{0, 2, 3, 1}, {4, 5, 7, 6}, {0, 1, 5, 4},
                                  {2, 6, 7, 3}, {0, 4, 6, 2}, {1, 3, 7, 5}};
    for (const auto& face : kFaces) {
      add_quad(corner(face[0]), corner(face[1]), corner(face[2]), corner(face[3]));
    }
  }

  // Along the pose's Z. `length` leaves out the round ends, so it is 0 for a sphere.
  void add_capsule(const Pose& pose, double radius, double length) {
    constexpr int kSides = 16, kRings = 4;  // The rings are those of one end, without its pole.
    const auto point = [&](int ring, int side) {
      const bool is_top = ring > kRings;
      const double pitch = (ring - kRings - (is_top ? 1 : 0)) * kPi / 2 / kRings;
      const double turn = side * 2 * kPi / kSides, out = radius * std::cos(pitch);
      const double height = radius * std::sin(pitch) + (is_top ? length : -length) / 2;
      return pose.at(out * std::cos(turn), out * std::sin(turn), height);
    };
    for (int ring = 0; ring <= 2 * kRings; ++ring) {
      if (ring == kRings && length == 0) continue;
      for (int side = 0; side < kSides; ++side) {
        const Vec3 from = point(ring, side), to = point(ring + 1, side + 1);
        if (ring > 0) triangles.push_back({from, point(ring, side + 1), to});
        if (ring < 2 * kRings) triangles.push_back({from, to, point(ring + 1, side)});
      }
    }
  }

  void add_quad(Vec3 a, Vec3 b, Vec3 c, Vec3 d) {
    triangles.push_back({a, b, c});
    triangles.push_back({a, c, d});
  }

 private:
  static constexpr double kPi = 3.14159265358979323846;
  static constexpr double kUpright = 1e-4;  // A slope of 1 cm in 100 m.
};

}  // namespace footwork::unreal
