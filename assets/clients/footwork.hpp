// Footwork's C++17 client: streams a game's movement to Footwork, or writes it to a file.
// One header for Linux and Windows, with no dependencies, exceptions or RTTI. MIT licence.
// Lengths are in the engine's own axes and units, times in seconds of game time, text in UTF-8.
#pragma once

#ifdef _WIN32
#include <winsock2.h>
#include <ws2tcpip.h>
#ifdef _MSC_VER
#pragma comment(lib, "ws2_32.lib")
#endif
#else
#include <arpa/inet.h>
#include <netinet/tcp.h>
#include <poll.h>
#include <sys/socket.h>
#include <unistd.h>
#endif

#include <array>
#include <atomic>
#include <cerrno>
#include <chrono>
#include <cmath>
#include <cstdint>
#include <cstdlib>
#include <deque>
#include <filesystem>
#include <fstream>
#include <locale>
#include <map>
#include <mutex>
#include <optional>
#include <set>
#include <sstream>
#include <string>
#include <string_view>
#include <thread>
#include <unordered_map>
#include <utility>
#include <vector>

namespace footwork {

struct Vec3 {
  double x = 0, y = 0, z = 0;
};

struct Options {
  std::string engine = "footwork";  // Sets axes and units: unreal, unity, godot, bevy or footwork.
  std::string origin;               // "feet" or "center"; empty for the engine's usual one.
  std::string machine;
  bool reports_hits = false;  // The game calls hit() for every hit, so silence is a miss.
  std::string file;           // If set, the trace goes here and not to the socket.
  std::string address = "127.0.0.1";
  std::uint16_t port = 7878;
  std::size_t queue_bytes = 8 << 20;  // Lines that wait to be written.
  std::size_t setup_bytes = 8 << 20;  // Settings, actors and geometry kept for a new connection.
  std::chrono::milliseconds retry{500};
  std::chrono::milliseconds linger{1000};  // How long close() goes on sending.
};

struct Actor {
  std::string name;
  double radius = 0, half_height = 0;
  int team = 0;
  std::string style, weapon, lock;
  bool alive = true, targetable = true;
};

// An actor in one frame. What is empty or not finite is left out.
struct Sample {
  std::string name;
  Vec3 position;
  std::optional<double> yaw, montage_time, stop_distance;
  std::optional<Vec3> velocity;
  std::optional<std::string> steering_target;  // An empty name says that it steers at nobody.
  std::string mode, gait, montage, section;
  std::map<std::string, Vec3> joints;
  std::map<std::string, double> values;
};

struct Box {
  Vec3 center, size;
  double yaw = 0;
  bool traversable = false;
};

// A value from Footwork, in centimetres, seconds and degrees. With none of the three set, `json`
// is a list, a table, or null for a setting that is now unset.
struct Value {
  std::optional<double> number;
  std::optional<bool> flag;
  std::optional<std::string> text;
  std::string json;
};

struct Dropped {
  std::uint64_t frames = 0, others = 0;
};

namespace detail {

constexpr std::size_t kMaxLine = 1 << 20, kBatch = 1 << 16;
constexpr std::chrono::milliseconds kTick{5};
using Clock = std::chrono::steady_clock;

// False for NaN too. The bound keeps millionths within 64 bits.
inline bool writable(double number) { return std::fabs(number) < 1e12; }
inline bool writable(Vec3 v) { return writable(v.x) && writable(v.y) && writable(v.z); }

// To six decimals, through integers, since printf follows the locale.
inline std::string json(double number) {
  const long long millionths = std::llround(std::fabs(number) * 1e6);
  std::string out = (number < 0 ? "-" : "") + std::to_string(millionths / 1000000);
  if (millionths % 1000000 == 0) return out;
  out += '.' + std::to_string(1000000 + millionths % 1000000).substr(1);
  return out.erase(out.find_last_not_of('0') + 1);
}

inline std::string json(Vec3 v) {
  return '[' + json(v.x) + ',' + json(v.y) + ',' + json(v.z) + ']';
}

inline std::string json(std::string_view text) {
  std::string out = "\"";
  for (const char c : text) {
    if (static_cast<unsigned char>(c) < 0x20) {
      out.append(c < 0x10 ? "\\u000" : "\\u001") += "0123456789abcdef"[c & 15];
      continue;
    }
    if (c == '"' || c == '\\') out += '\\';
    out += c;
  }
  return out += '"';
}

inline void append(std::string& list, const std::string& item) {
  list.append(list.empty() ? "" : ",") += item;
}

class Object {
 public:
  Object& raw(std::string_view key, const std::string& value) {
    append(fields_, json(key) + ':' + value);
    return *this;
  }
  Object& flag(std::string_view key, bool on) { return raw(key, on ? "true" : "false"); }
  Object& add(std::string_view key, std::string_view text) {
    return text.empty() ? *this : raw(key, json(text));
  }
  Object& add(std::string_view key, double n) { return writable(n) ? raw(key, json(n)) : *this; }
  Object& add(std::string_view key, Vec3 v) { return writable(v) ? raw(key, json(v)) : *this; }
  template <class T>
  Object& add(std::string_view key, const std::optional<T>& value) {
    return value ? add(key, *value) : *this;
  }
  template <class T>
  Object& add(std::string_view key, const std::map<std::string, T>& named) {
    Object inner;
    for (const auto& [name, value] : named) inner.add(name, value);
    return named.empty() ? *this : raw(key, inner.str());
  }
  std::string str() const { return '{' + fields_ + '}'; }

 private:
  std::string fields_;
};

inline Object record(std::string_view type) { return Object().add("type", type); }

inline std::string_view trim(std::string_view text) {
  const std::size_t first = text.find_first_not_of(" \t\r\n");
  if (first == text.npos) return {};
  return text.substr(first, text.find_last_not_of(" \t\r\n") - first + 1);
}

// Footwork escapes only ASCII, and sends all else as UTF-8.
inline std::string unquote(std::string_view text) {
  std::string out;
  for (std::size_t i = 1; i + 1 < text.size(); ++i) {
    char c = text[i];
    if (c == '\\') {
      c = text[++i];
      if (c == 'u' && i + 5 < text.size()) {
        c = static_cast<char>(std::strtol(std::string(text.substr(i + 1, 4)).c_str(), nullptr, 16));
        i += 4;
      } else if (const auto at = std::string_view("bfnrt").find(c); at != text.npos) {
        c = "\b\f\n\r\t"[at];
      }
    }
    out += c;
  }
  return out;
}

// The members of a JSON object, each still as JSON.
inline std::map<std::string, std::string_view> members(std::string_view text) {
  std::map<std::string, std::string_view> found;
  text = trim(text);
  if (text.empty() || text.front() != '{') return found;
  std::size_t start = 1, colon = 0;
  int depth = 0;
  bool quoted = false;
  for (std::size_t i = 1; i < text.size(); ++i) {
    const char c = text[i];
    if (c == '"') quoted = !quoted;
    if (quoted) {
      if (c == '\\') ++i;
    } else if (depth == 0 && (c == ',' || c == '}') && colon > start) {
      found[unquote(trim(text.substr(start, colon - start)))] =
          trim(text.substr(colon + 1, i - colon - 1));
      start = i + 1;
    } else if (depth == 0 && c == ':') {
      colon = i;
    } else {
      depth += (c == '{' || c == '[') - (c == '}' || c == ']');
    }
  }
  return found;
}

inline Value parse_value(std::string_view text) {
  Value value;
  value.json = text;
  if (text == "true" || text == "false") value.flag = text == "true";
  if (!text.empty() && text.front() == '"') value.text = unquote(text);
  std::istringstream digits(value.json);
  digits.imbue(std::locale::classic());
  if (double number = 0; digits >> number) value.number = number;
  return value;
}

// A TCP socket that never blocks for longer than a tick.
class Socket {
 public:
  Socket(const Socket&) = delete;
  Socket& operator=(const Socket&) = delete;
#ifdef _WIN32
  Socket() {
    WSADATA data;
    WSAStartup(MAKEWORD(2, 2), &data);
    handle_ = ::socket(AF_INET, SOCK_STREAM, 0);
    u_long on = 1;
    ioctlsocket(handle_, FIONBIO, &on);
  }
  ~Socket() {
    closesocket(handle_);
    WSACleanup();
  }
#else
  Socket() : handle_(::socket(AF_INET, SOCK_STREAM | SOCK_NONBLOCK | SOCK_CLOEXEC, 0)) {}
  ~Socket() { ::close(handle_); }
#endif

  bool start(const sockaddr_in& to) {
    const int on = 1;
    setsockopt(handle_, IPPROTO_TCP, TCP_NODELAY, reinterpret_cast<const char*>(&on), sizeof on);
    return ::connect(handle_, reinterpret_cast<const sockaddr*>(&to), sizeof to) == 0 || is_busy();
  }
  // The events that have come within a tick.
  int wait(short events) {
    pollfd request{handle_, events, 0};
    return poll_one(request) > 0 ? request.revents : 0;
  }
  // Both return false once the connection has gone.
  bool send(std::string_view bytes, std::size_t& sent) {
    const auto size = static_cast<int>(bytes.size() - sent);
    const auto count = ::send(handle_, bytes.data() + sent, size, kSendFlags);
    if (count > 0) sent += static_cast<std::size_t>(count);
    return count >= 0 || is_busy();
  }
  bool receive(std::string& bytes) {
    char buffer[4096];
    const auto count = ::recv(handle_, buffer, sizeof buffer, 0);
    if (count > 0) bytes.append(buffer, static_cast<std::size_t>(count));
    return count > 0 || (count < 0 && is_busy());
  }
  void end_sending() { ::shutdown(handle_, kSendingSide); }

 private:
#ifdef _WIN32
  static constexpr int kSendFlags = 0, kSendingSide = SD_SEND;
  static bool is_busy() { return WSAGetLastError() == WSAEWOULDBLOCK; }
  static int poll_one(pollfd& one) { return WSAPoll(&one, 1, static_cast<int>(kTick.count())); }
  SOCKET handle_;
#else
  static constexpr int kSendFlags = MSG_NOSIGNAL, kSendingSide = SHUT_WR;
  static bool is_busy() { return errno == EAGAIN || errno == EINPROGRESS || errno == EINTR; }
  static int poll_one(pollfd& one) { return ::poll(&one, 1, static_cast<int>(kTick.count())); }
  int handle_;
#endif
};

// In the order in which a full queue gives them up.
enum Kind { kFrame, kEvent, kSetup, kReply, kKinds };

struct Line {
  Kind kind;
  std::string text;
  std::string subject;  // Of a setup line: a later line on the same subject replaces it.
  std::uint64_t number = 0;
};

// All that the game's thread and the writer share. No lock is held across input or output.
class Queue {
 public:
  explicit Queue(const Options& options)
      : max_bytes_(options.queue_bytes), max_setup_bytes_(options.setup_bytes) {}

  void push(Line line) {
    const Lock lock(mutex_);
    if (closed_ || line.text.size() >= kMaxLine) return count(line.kind);
    line.number = ++pushed_;
    bytes_ += line.text.size();
    lines_[line.kind].push_back(std::move(line));
    for (auto& lines : lines_) {
      while (bytes_ > max_bytes_ && !lines.empty()) give_up(lines);
    }
  }

  // The oldest lines, after the setup so far if the other end lacks it.
  std::vector<Line> take() {
    const Lock lock(mutex_);
    std::vector<Line> batch;
    if (std::exchange(resend_, false)) {
      for (const auto& kept : setup_) batch.push_back(kept.second);
    }
    for (std::size_t size = 0; size < kBatch; size += batch.back().text.size()) {
      std::deque<Line>* oldest = nullptr;
      for (auto& lines : lines_) {
        if (!lines.empty() && (!oldest || lines[0].number < (*oldest)[0].number)) oldest = &lines;
      }
      if (!oldest) break;
      batch.push_back(pop(*oldest));
    }
    return batch;
  }

  // Nobody listens. Old events go with the old frames, since they would mislead without them.
  void discard(std::string why, bool for_good = false) {
    const Lock lock(mutex_);
    for (auto& lines : lines_) {
      while (!lines.empty()) give_up(lines);
    }
    inbox_.clear();
    resend_ = true;
    closed_ = for_good;
    if (!why.empty()) problem_ = std::move(why);
  }

  void lose(Kind kind) {
    const Lock lock(mutex_);
    count(kind);
  }
  void deliver(std::string line) {
    const Lock lock(mutex_);
    inbox_.push_back(std::move(line));
  }
  bool has_room_for_mail() const {
    const Lock lock(mutex_);
    return inbox_.size() < 64;
  }
  std::vector<std::string> take_mail() {
    const Lock lock(mutex_);
    return std::exchange(inbox_, {});
  }
  Dropped dropped() const {
    const Lock lock(mutex_);
    return dropped_;
  }
  std::string problem() const {
    const Lock lock(mutex_);
    return problem_;
  }

 private:
  using Lock = std::lock_guard<std::mutex>;

  void count(Kind kind) { ++(kind == kFrame ? dropped_.frames : dropped_.others); }

  void give_up(std::deque<Line>& lines) {
    const Kind kind = pop(lines).kind;
    if (kind == kSetup) resend_ = true;
    if (kind != kSetup) count(kind);
  }

  // Setup is kept as it leaves the queue, so what is kept always comes before what still waits.
  Line pop(std::deque<Line>& lines) {
    Line line = std::move(lines.front());
    lines.pop_front();
    bytes_ -= line.text.size();
    if (line.kind != kSetup) return line;
    if (const auto old = subjects_.find(line.subject); old != subjects_.end()) forget(old->second);
    subjects_[line.subject] = line.number;
    setup_.emplace(line.number, line);
    setup_bytes_ += line.text.size();
    if (line.subject == line.text) geometry_.insert(line.number);
    while (setup_bytes_ > max_setup_bytes_) {
      forget(geometry_.empty() ? setup_.begin()->first : *geometry_.begin());
      count(kSetup);
    }
    return line;
  }

  void forget(std::uint64_t number) {
    const auto kept = setup_.find(number);
    setup_bytes_ -= kept->second.text.size();
    subjects_.erase(kept->second.subject);
    geometry_.erase(number);
    setup_.erase(kept);
  }

  const std::size_t max_bytes_, max_setup_bytes_;
  mutable std::mutex mutex_;
  std::array<std::deque<Line>, kKinds> lines_;
  std::map<std::uint64_t, Line> setup_;
  std::unordered_map<std::string, std::uint64_t> subjects_;
  std::set<std::uint64_t> geometry_;  // Lines that are their own subject; forgotten first.
  std::vector<std::string> inbox_;
  std::size_t bytes_ = 0, setup_bytes_ = 0;
  std::uint64_t pushed_ = 0;
  bool resend_ = false, closed_ = false;
  Dropped dropped_;
  std::string problem_;
};

// The thread that does all input and output.
class Writer {
 public:
  Writer(const Options& options, Queue& queue) : options_(options), queue_(queue) {
    Object header = record("header").add("version", 1).add("engine", options.engine);
    header.add("origin", options.origin).add("machine", options.machine);
    header_ = header.flag("reports_hits", options.reports_hits).str() + '\n';
    thread_ = std::thread([this] {
      queue_.discard(options_.file.empty() ? write_socket() : write_file(), true);
      open_ = false;
    });
  }
  ~Writer() { close(); }

  void close() {
    if (!thread_.joinable()) return;
    deadline_ = Clock::now() + options_.linger;
    closing_ = true;
    thread_.join();
  }
  bool is_open() const { return open_; }

 private:
  bool is_late() const { return closing_ && Clock::now() > deadline_; }

  static std::string join(const std::vector<Line>& batch) {
    std::string bytes;
    for (const Line& line : batch) bytes.append(line.text) += '\n';
    return bytes;
  }

  void lose_unsent(const std::vector<Line>& batch, std::size_t sent) {
    std::size_t end = 0;
    for (const Line& line : batch) {
      end += line.text.size() + 1;
      if (end > sent && line.kind != kSetup) queue_.lose(line.kind);
    }
  }

  // Both return why they ended early, if they did.
  std::string write_file() {
#ifdef __cpp_char8_t
    const std::filesystem::path path(std::u8string(options_.file.begin(), options_.file.end()));
#else
    const auto path = std::filesystem::u8path(options_.file);
#endif
    std::ofstream file(path, std::ios::binary);
    while ((open_ = !(file << std::exchange(header_, {}) << std::flush).fail())) {
      const bool is_last = closing_;
      const auto batch = queue_.take();
      if (batch.empty() && is_last) return {};
      if (batch.empty()) std::this_thread::sleep_for(kTick);
      if (!(file << join(batch) << std::flush)) lose_unsent(batch, 0);
    }
    return "cannot write to " + options_.file;
  }

  std::string write_socket() {
    sockaddr_in to{};
    to.sin_family = AF_INET;
    to.sin_port = htons(options_.port);
    if (inet_pton(AF_INET, options_.address.c_str(), &to.sin_addr) != 1) {
      return options_.address + " is not an IPv4 address";
    }
    const std::string place = options_.address + ':' + std::to_string(options_.port);
    do {
      if (Socket socket; connect(socket, to)) {
        open_ = true;
        if (stream(socket)) return {};
      }
      open_ = false;
      queue_.discard("nothing listens on " + place);
      const auto again = Clock::now() + options_.retry;
      while (!closing_ && Clock::now() < again) std::this_thread::sleep_for(kTick);
    } while (!closing_);
    return {};
  }

  bool connect(Socket& socket, const sockaddr_in& to) const {
    if (!socket.start(to)) return false;
    const auto limit = Clock::now() + std::chrono::seconds(2);
    int events = 0;
    while (!events && !is_late() && Clock::now() < limit) events = socket.wait(POLLOUT);
    return events == POLLOUT;
  }

  // True if it ended because all was sent.
  bool stream(Socket& socket) {
    std::vector<Line> batch;
    std::string bytes = header_, received;
    std::size_t sent = 0;
    while (!is_late() && read_lines(socket, received)) {
      if (sent == bytes.size()) {
        const bool is_last = closing_;
        batch = queue_.take();
        bytes = join(batch);
        sent = 0;
        if (batch.empty() && is_last) {
          // Closing with input unread would reset the connection, and lose the last lines.
          socket.end_sending();
          for (; !is_late() && socket.receive(received); received.clear()) socket.wait(POLLIN);
          return true;
        }
      }
      if (batch.empty() && bytes.empty()) std::this_thread::sleep_for(kTick);
      if (!bytes.empty() && socket.wait(POLLOUT) && !socket.send(bytes, sent)) break;
    }
    lose_unsent(batch, sent);
    return false;
  }

  bool read_lines(Socket& socket, std::string& received) {
    if (!queue_.has_room_for_mail()) return true;
    if (!socket.receive(received)) return false;
    for (std::size_t end; (end = received.find('\n')) != received.npos;) {
      queue_.deliver(received.substr(0, end));
      received.erase(0, end + 1);
    }
    return received.size() < kMaxLine;
  }

  const Options options_;
  Queue& queue_;
  std::string header_;
  Clock::time_point deadline_;  // Written before closing_ is set, and read only after.
  std::atomic<bool> closing_{false}, open_{false};
  std::thread thread_;
};

}  // namespace detail

// Only close() and the destructor wait for the socket or the disk.
class Client {
 public:
  explicit Client(const Options& options = {}) : queue_(options), writer_(options, queue_) {}

  // Any part of a scenario as a JSON object, in centimetres whatever the engine. `sources` is a
  // JSON object too, and says where the game sets each key.
  void settings(std::string values, std::string sources = "{}") {
    std::string line =
        detail::record("settings").raw("values", values).raw("sources", sources).str();
    for (char& c : line) c = c == '\n' || c == '\r' ? ' ' : c;
    queue_.push({detail::kSetup, line, "settings " + line});
  }

  // Again whenever something in it changes.
  void actor(const Actor& actor) {
    auto line = detail::record("actor").add("name", actor.name).add("team", actor.team);
    if (actor.radius > 0) line.add("radius", actor.radius);
    if (actor.half_height > 0) line.add("half_height", actor.half_height);
    line.add("style", actor.style).raw("weapon", detail::json(actor.weapon));
    line.raw("lock", detail::json(actor.lock)).flag("alive", actor.alive);
    line.flag("targetable", actor.targetable);
    queue_.push({detail::kSetup, line.str(), "actor " + actor.name});
  }

  void box(const Box& box) {
    auto shape = detail::Object().add("center", box.center).add("size", box.size);
    const bool is_finite = detail::writable(box.center) && detail::writable(box.size);
    geometry("boxes", shape.add("yaw", box.yaw).str(), box.traversable, is_finite);
  }

  void triangles(const std::vector<std::array<Vec3, 3>>& mesh, bool traversable = false) {
    for (std::size_t next = 0; next < mesh.size();) {
      std::string list;
      while (next < mesh.size() && list.size() < detail::kBatch) {
        const auto& [a, b, c] = mesh[next++];
        if (!detail::writable(a) || !detail::writable(b) || !detail::writable(c)) continue;
        detail::append(list,
                       '[' + detail::json(a) + ',' + detail::json(b) + ',' + detail::json(c) + ']');
      }
      geometry("triangles", list, traversable, !list.empty());
    }
  }

  // Once a frame, after movement and animation. An actor with no finite position is left out.
  void frame(double time, const std::vector<Sample>& actors,
             std::optional<double> server_time = {}) {
    std::string list;
    for (const Sample& each : actors) {
      if (!detail::writable(each.position)) continue;
      detail::Object actor;
      actor.add("name", each.name).add("position", each.position).add("yaw", each.yaw);
      actor.add("velocity", each.velocity).add("mode", each.mode).add("gait", each.gait);
      actor.add("montage", each.montage).add("section", each.section);
      actor.add("montage_time", each.montage_time).add("stop_distance", each.stop_distance);
      if (each.steering_target) actor.raw("steering_target", detail::json(*each.steering_target));
      detail::append(list, actor.add("joints", each.joints).add("values", each.values).str());
    }
    auto line = detail::record("frame").add("server_time", server_time);
    timed(detail::kFrame, time, line.raw("actors", '[' + list + ']'));
  }

  void attack(double time, std::string_view actor, std::string_view move,
              std::string_view target = {}) {
    timed(detail::kEvent, time, event("attack", actor).add("move", move).add("target", target));
  }
  void hit(double time, std::string_view actor, std::string_view target) {
    timed(detail::kEvent, time, event("hit", actor).add("target", target));
  }
  void attack_end(double time, std::string_view actor, bool interrupted = false) {
    timed(detail::kEvent, time, event("attack_end", actor).flag("interrupted", interrupted));
  }
  void jump(double time, std::string_view actor) {
    timed(detail::kEvent, time, event("jump", actor));
  }
  // One traversal check: with an `action` if it passed, or else with a `reason`.
  void traversal(double time, std::string_view actor, std::string_view action,
                 std::string_view reason, std::optional<double> height = {},
                 std::optional<double> depth = {}, std::string_view montage = {},
                 std::optional<double> start_time = {}, std::optional<double> play_rate = {}) {
    auto line = event("traversal", actor).add("action", action).add("reason", reason);
    line.add("height", height).add("depth", depth).add("montage", montage);
    timed(detail::kEvent, time, line.add("start_time", start_time).add("play_rate", play_rate));
  }
  void log(double time, std::string_view actor, std::string_view category, std::string_view text,
           std::string_view level = {}) {
    auto line = detail::record("log").add("actor", actor).add("category", category);
    timed(detail::kEvent, time, line.add("level", level).raw("text", detail::json(text)));
  }

  // Calls `bool apply(const std::string& key, const Value&)` on this thread for each value that
  // Footwork has sent, and tells Footwork which keys it refused by returning false.
  template <class Apply>
  void poll(Apply&& apply) {
    for (const std::string& line : queue_.take_mail()) {
      auto set = detail::members(line);
      if (set["type"] != "\"set\"" || set["id"].empty()) continue;
      std::string refused;
      for (const auto& [key, text] : detail::members(set["values"])) {
        const Value value = detail::parse_value(text);
        if (!apply(key, value)) {
          detail::append(refused, detail::json(key));
          continue;
        }
        // A later listener has to learn that the game no longer runs on its first settings.
        const std::string values = detail::Object().raw(key, value.json).str();
        queue_.push(
            {detail::kSetup, detail::record("settings").raw("values", values).str(), "key " + key});
      }
      auto reply = detail::record("applied").raw("id", std::string(set["id"]));
      queue_.push({detail::kReply, reply.raw("refused", '[' + refused + ']').str(), {}});
    }
  }

  // Whether it is connected, or has its file open.
  bool is_open() const { return writer_.is_open(); }
  // Why it is not open; empty if nothing has failed.
  std::string problem() const { return is_open() ? std::string() : queue_.problem(); }
  Dropped dropped() const { return queue_.dropped(); }
  // Writes what waits: to a file all of it, to the socket for up to Options::linger.
  void close() { writer_.close(); }

 private:
  static detail::Object event(std::string_view name, std::string_view actor) {
    return detail::record("event").add("event", name).add("actor", actor);
  }
  void timed(detail::Kind kind, double time, detail::Object& line) {
    if (!detail::writable(time)) return queue_.lose(kind);
    queue_.push({kind, line.add("time", time).str(), {}});
  }
  void timed(detail::Kind kind, double time, detail::Object&& line) { timed(kind, time, line); }
  void geometry(std::string_view key, const std::string& list, bool traversable, bool is_finite) {
    if (!is_finite) return queue_.lose(detail::kSetup);
    auto shapes = detail::record("geometry").raw(key, '[' + list + ']');
    const std::string line = shapes.flag("traversable", traversable).str();
    queue_.push({detail::kSetup, line, line});
  }

  detail::Queue queue_;
  detail::Writer writer_;
};

}  // namespace footwork
