// Chooses the collision to send, and spreads the work over frames. MIT licence.
#pragma once

#include <algorithm>

#include "shapes.hpp"

namespace footwork::unreal {

// What a scan finds: a component, or one instance of an instanced mesh.
struct Body {
  std::string name;  // Unique, and the same when its level streams in again.
  bool blocks_pawns = true, is_traversable = false, is_movable = false, is_simulated = false;
};

// A landscape component, which has heights on a square grid and no shapes.
struct Terrain {
  Vec3 low, high;                                                   // Its bounds.
  double step = 100;                                                // The side of a square, in cm.
  std::function<std::optional<double>(double x, double y)> height;  // Nothing at a hole.
};

class Level {
 public:
  static constexpr std::size_t kMaxTriangles = 50000;  // Of one body.

  // A cube in which to look for bodies.
  struct Scan {
    Vec3 center;
    double half_size = 0;
  };

  // All within `range` cm of a pawn is sent. `warn` is told of each body that is left out.
  Level(Client& client, double range, bool takes_movable,
        std::function<void(const std::string&)> warn)
      : client_(client), range_(range), takes_movable_(takes_movable), warn_(std::move(warn)) {}

  // Once a frame. Sends a share of what waits, or else has `scan` add() the bodies of the one place
  // near a pawn that has waited longest. A place is scanned again, for levels that stream in.
  void update(double time, const std::vector<Vec3>& pawns,
              const std::function<void(const Scan&)>& scan) {
    if (waiting_.empty() && range_ > 0) {
      std::optional<Cell> due;
      double oldest = time - kRescan;
      for (const Vec3& at : pawns) {
        if (!detail::writable(at)) continue;
        const Cell cell{std::round(at.x / kCell), std::round(at.y / kCell),
                        std::round(at.z / kCell)};
        const auto found = scanned_at_.find(cell);
        const double last = found == scanned_at_.end() ? -DBL_MAX : found->second;
        if (last >= oldest) continue;
        oldest = last;
        due = cell;
      }
      if (due) {
        scan_ = {{(*due)[0] * kCell, (*due)[1] * kCell, (*due)[2] * kCell}, kCell / 2 + range_};
        scan(scan_);
        if (!is_full()) scanned_at_[*due] = time;
      }
    }
    send_share();
  }

  // `read` is called only for a body that is to be sent. It gives no shapes if it cannot read the
  // body, or would pass kMaxTriangles.
  void add(const Body& body, const std::function<Shapes()>& read) {
    if (!body.blocks_pawns || body.is_simulated || is_full() || !is_new(body.name)) return;
    // A trace's geometry cannot move, so a door would stay shut.
    if (body.is_movable && !body.is_traversable && !takes_movable_) {
      return warn_(body.name + " is left out, because it is movable");
    }
    if (const Shapes shapes = read(); shapes.size() > 0) return queue(shapes, body.is_traversable);
    warn_(body.name + " is left out, because its collision is too detailed or cannot be read");
  }

  void add(const Body& body, const Terrain& terrain) {
    if (!body.blocks_pawns || !(terrain.step >= 1)) return;
    // The squares along one axis that lie in the scan, from the start of a tile.
    const auto span = [&](double low, double high, double center) {
      const double count = std::round((high - low) / terrain.step);
      const auto square = [&](double at) {
        return static_cast<int>(std::clamp((at - low) / terrain.step, 0.0, count));
      };
      return std::array<int, 3>{square(center - scan_.half_size) / kTile * kTile,
                                square(center + scan_.half_size + terrain.step),
                                static_cast<int>(count)};
    };
    const auto [first_x, end_x, count_x] = span(terrain.low.x, terrain.high.x, scan_.center.x);
    const auto [first_y, end_y, count_y] = span(terrain.low.y, terrain.high.y, scan_.center.y);
    for (int x = first_x; x < end_x; x += kTile) {
      for (int y = first_y; y < end_y && !is_full(); y += kTile) {
        if (!is_new(body.name + ' ' + std::to_string(x) + ' ' + std::to_string(y))) continue;
        const int columns = std::clamp(count_x - x, 0, kTile);
        const int rows = std::clamp(count_y - y, 0, kTile);
        queue(tile(terrain, x, y, columns, rows), body.is_traversable);
      }
    }
  }

 private:
  using Cell = std::array<double, 3>;

  static constexpr double kCell = 1000;       // cm.
  static constexpr double kRescan = 2;        // Seconds.
  static constexpr std::size_t kShare = 250;  // Boxes and triangles in one frame.
  static constexpr int kTile = 8;             // Squares of a landscape along a side.

  struct Piece {
    Shapes shapes;
    bool is_traversable = false;
  };

  bool is_new(const std::string& name) { return seen_.insert(name).second; }
  bool is_full() const { return waiting_size_ >= 4 * kShare; }

  static Shapes tile(const Terrain& terrain, int first_x, int first_y, int columns, int rows) {
    std::optional<Vec3> corners[kTile + 1][kTile + 1];
    for (int i = 0; i <= columns; ++i) {
      for (int j = 0; j <= rows; ++j) {
        const double x = terrain.low.x + (first_x + i) * terrain.step;
        const double y = terrain.low.y + (first_y + j) * terrain.step;
        if (const auto z = terrain.height(x, y)) corners[i][j] = Vec3{x, y, *z};
      }
    }
    Shapes out;
    for (int i = 0; i < columns; ++i) {
      for (int j = 0; j < rows; ++j) {
        const auto &a = corners[i][j], &b = corners[i + 1][j];
        const auto &c = corners[i + 1][j + 1], &d = corners[i][j + 1];
        if (a && b && c && d) out.add_quad(*a, *b, *c, *d);
      }
    }
    return out;
  }

  // The triangles of one line are one obstacle, so a traversable body stays whole.
  void queue(const Shapes& shapes, bool is_traversable) {
    waiting_.push_back({{shapes.boxes, {}}, is_traversable});
    for (const Triangle& each : shapes.triangles) {
      if (!is_traversable && waiting_.back().shapes.size() >= kShare) waiting_.emplace_back();
      waiting_.back().shapes.triangles.push_back(each);
    }
    waiting_size_ += shapes.size();
  }

  void send_share() {
    for (std::size_t sent = 0; sent < kShare && !waiting_.empty(); waiting_.pop_front()) {
      Piece& piece = waiting_.front();
      for (Box& box : piece.shapes.boxes) {
        box.traversable = piece.is_traversable;
        client_.box(box);
      }
      client_.triangles(piece.shapes.triangles, piece.is_traversable);
      sent += piece.shapes.size();
      waiting_size_ -= piece.shapes.size();
    }
  }

  Client& client_;
  const double range_;
  const bool takes_movable_;
  const std::function<void(const std::string&)> warn_;
  Scan scan_;
  std::map<Cell, double> scanned_at_;
  std::set<std::string> seen_;
  std::deque<Piece> waiting_;
  std::size_t waiting_size_ = 0;
};

}  // namespace footwork::unreal
