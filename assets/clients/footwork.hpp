// Footwork's C++17 client: streams a game's movement to Footwork, or writes it to a file,
// and replays stretches of the game with other values when Footwork asks.
// One header for POSIX and Windows, with no dependencies, exceptions or RTTI. MIT licence.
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
#include <fcntl.h>
#include <netinet/in.h>
#include <netinet/tcp.h>
#include <poll.h>
#include <sys/socket.h>
#include <unistd.h>
#endif

#include <array>
#include <atomic>
#include <cerrno>
#include <cfloat>
#include <chrono>
#include <climits>
#include <cmath>
#include <cstdint>
#include <cstdlib>
#include <cstring>
#include <deque>
#include <filesystem>
#include <fstream>
#include <functional>
#include <locale>
#include <map>
#include <mutex>
#include <optional>
#include <set>
#include <sstream>
#include <string>
#include <string_view>
#include <thread>
#include <type_traits>
#include <unordered_map>
#include <utility>
#include <variant>
#include <vector>

namespace footwork {

struct Vec3 {
  double x = 0, y = 0, z = 0;
};

struct Options {
  std::string engine = "footwork";  // Sets axes and units: unreal, unity, godot, bevy or footwork.
  std::string origin;               // "feet" or "center"; empty for the engine's usual one.
  std::string machine;
  std::string level;          // Under a new name, the geometry starts afresh.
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
  bool collides = true;  // False if it passes through everything by design.
  bool has_team = true;  // In a trace without teams, anyone may be an enemy.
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
  std::optional<bool> on_ground;
  std::string state;
  std::map<std::string, bool> planted;  // By joint. Without it, Footwork works out the contacts.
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

// The bytes of a struct without pointers, as a state or an input. Only a build with the same
// layout can read them back.
template <class T>
std::string pack(const T& plain) {
  static_assert(std::is_trivially_copyable_v<T> && !std::is_pointer_v<T>);
  return std::string(reinterpret_cast<const char*>(&plain), sizeof plain);
}

// False, with `plain` untouched, if the size is wrong.
template <class T>
bool unpack(std::string_view bytes, T& plain) {
  static_assert(std::is_trivially_copyable_v<T> && !std::is_pointer_v<T>);
  if (bytes.size() == sizeof plain) std::memcpy(&plain, bytes.data(), sizeof plain);
  return bytes.size() == sizeof plain;
}

namespace detail {

constexpr std::size_t kMaxLine = 1 << 20, kBatch = 1 << 16;
constexpr std::chrono::milliseconds kTick{5};
constexpr double kStateInterval = 0.5;  // Seconds of game time.
constexpr std::string_view kHexDigits = "0123456789abcdef";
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

inline std::optional<double> parse_number(std::string_view text) {
  std::istringstream digits{std::string(text)};
  digits.imbue(std::locale::classic());
  if (double number = 0; digits >> number) return number;
  return {};
}

// Enough digits to read back as the same float or double, for the numbers that a replay returns.
inline std::string exact(double number, bool is_float = false) {
  std::ostringstream digits;
  digits.imbue(std::locale::classic());
  for (int precision = is_float ? FLT_DIG : DBL_DIG;; ++precision) {
    digits.str({});
    digits.precision(precision);
    digits << number;
    const double read = parse_number(digits.str()).value_or(0);
    const bool narrows = is_float && std::fabs(read) <= FLT_MAX;
    if (precision == 17 || (narrows ? static_cast<float>(read) : read) == number) break;
  }
  return digits.str();
}

// Any bytes as a JSON string, which could not otherwise hold what is not UTF-8.
inline std::string hex(std::string_view bytes) {
  std::string out = "\"";
  for (const char c : bytes) (out += kHexDigits[(c >> 4) & 15]) += kHexDigits[c & 15];
  return out += '"';
}

inline std::optional<std::string> unhex(std::string_view text) {
  if (text.empty() || text.size() % 2 != 0 || text.front() != '"') return {};
  std::string bytes;
  for (std::size_t i = 1; i + 1 < text.size(); i += 2) {
    const std::size_t high = kHexDigits.find(text[i]), low = kHexDigits.find(text[i + 1]);
    if (high == text.npos || low == text.npos) return {};
    bytes += static_cast<char>(high << 4 | low);
  }
  return bytes;
}

inline std::string json(Vec3 v) {
  return '[' + json(v.x) + ',' + json(v.y) + ',' + json(v.z) + ']';
}

inline std::string json(std::string_view text) {
  std::string out = "\"";
  for (const char c : text) {
    if (static_cast<unsigned char>(c) < 0x20) {
      out.append(c < 0x10 ? "\\u000" : "\\u001") += kHexDigits[c & 15];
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
  // An empty name is null, which clears what was there.
  Object& name(std::string_view key, std::string_view text) {
    return raw(key, text.empty() ? "null" : json(text));
  }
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
    for (const auto& [inner_key, value] : named) {
      if constexpr (std::is_same_v<T, bool>) {
        inner.flag(inner_key, value);
      } else {
        inner.add(inner_key, value);
      }
    }
    return named.empty() ? *this : raw(key, inner.str());
  }
  std::string str() const { return '{' + fields_ + '}'; }

 private:
  std::string fields_;
};

inline Object record(std::string_view type) { return Object().add("type", type); }

inline std::string header(const Options& options) {
  Object line = record("header").add("version", 1).add("engine", options.engine);
  line.add("origin", options.origin).add("machine", options.machine);
  std::string lines = line.flag("reports_hits", options.reports_hits).str() + '\n';
  if (!options.level.empty()) lines += record("level").add("name", options.level).str() + '\n';
  return lines;
}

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

// The items of a JSON list, or with '{' the keys and values of an object in turn, still as JSON.
inline std::vector<std::string_view> items(std::string_view text, char opening = '[') {
  std::vector<std::string_view> found;
  text = trim(text);
  if (text.empty() || text.front() != opening) return found;
  std::size_t start = 1;
  int depth = 0;
  bool quoted = false;
  for (std::size_t i = 1; i < text.size(); ++i) {
    const char c = text[i];
    if (c == '"') quoted = !quoted;
    if (quoted) {
      if (c == '\\') ++i;
    } else if (depth == 0 && (c == ',' || c == ':' || c == '}' || c == ']')) {
      const std::string_view item = trim(text.substr(start, i - start));
      if (!item.empty()) found.push_back(item);
      start = i + 1;
    } else {
      depth += (c == '{' || c == '[') - (c == '}' || c == ']');
    }
  }
  return found;
}

inline std::map<std::string, std::string_view> members(std::string_view text) {
  std::map<std::string, std::string_view> found;
  const auto parts = items(text, '{');
  for (std::size_t i = 0; i + 1 < parts.size(); i += 2) found[unquote(parts[i])] = parts[i + 1];
  return found;
}

inline Value parse_value(std::string_view text) {
  Value value;
  value.json = text;
  if (text == "true" || text == "false") value.flag = text == "true";
  if (!text.empty() && text.front() == '"') value.text = unquote(text);
  value.number = parse_number(text);
  return value;
}

// A variable of the game. Footwork sees each as a number, so a bool is 0 or 1.
struct Tunable {
  std::variant<float*, double*, int*, bool*> variable;
  std::optional<double> low, high;
  std::string source;
  std::optional<double> sent;

  // Nothing if it is not finite, which JSON cannot say.
  std::optional<double> get() const {
    const double now = std::visit([](auto* at) { return static_cast<double>(*at); }, variable);
    return std::isfinite(now) ? std::optional(now) : std::nullopt;
  }

  // False if the variable cannot hold it. An int or a bool takes the nearest whole number.
  bool set(const Value& value) const {
    if (!value.number && !value.flag) return false;
    const double number = value.number ? *value.number : *value.flag ? 1 : 0;
    const auto store = [number](auto* at) {
      using T = std::remove_pointer_t<decltype(at)>;
      const double limit = std::is_integral_v<T> ? INT_MAX : sizeof(T) == 4 ? FLT_MAX : DBL_MAX;
      const double nearest = std::is_integral_v<T> ? std::round(number) : number;
      const bool fits = nearest >= -limit - 1 && nearest <= limit;
      if (fits) *at = static_cast<T>(nearest);
      return fits;
    };
    return std::visit(store, variable);
  }

  bool allows(double number) const { return !(low && number < *low) && !(high && number > *high); }

  std::string describe(double value) const {
    Object out;
    out.raw("value", exact(value, std::holds_alternative<float*>(variable)));
    if (std::holds_alternative<int*>(variable) || std::holds_alternative<bool*>(variable)) {
      out.raw("whole", "true");
    }
    if (low && std::isfinite(*low)) out.raw("min", exact(*low));
    if (high && std::isfinite(*high)) out.raw("max", exact(*high));
    return out.add("source", source).str();
  }
};

// Windows would read a plain string in its own code page.
inline std::filesystem::path utf8_path(const std::string& text) {
#ifdef __cpp_lib_char8_t
  return std::u8string(text.begin(), text.end());
#else
  return std::filesystem::u8path(text);
#endif
}

// Where Footwork waits for replays; empty unless Footwork started the game.
inline std::string replay_address() {
#ifdef _MSC_VER
#pragma warning(suppress : 4996)
#endif
  const char* address = std::getenv("FOOTWORK_REPLAY");
  return address ? address : "";
}

// Whoever answers can load any state into the game, so it has to be on this machine.
inline std::optional<sockaddr_in> loopback(std::string_view address) {
  constexpr std::string_view kHost = "127.0.0.1:";
  if (address.substr(0, kHost.size()) != kHost) return {};
  address.remove_prefix(kHost.size());
  const double port = parse_number(address).value_or(0);
  if (address.find_first_not_of("0123456789") != address.npos || port < 1 || port > 65535)
    return {};
  sockaddr_in to{};
  to.sin_family = AF_INET;
  to.sin_port = htons(static_cast<std::uint16_t>(port));
  to.sin_addr.s_addr = htonl(INADDR_LOOPBACK);
  return to;
}

// A TCP socket that, once connected, never blocks for longer than a tick.
class Socket {
 public:
  Socket(const Socket&) = delete;
  Socket& operator=(const Socket&) = delete;
#ifdef _WIN32
  Socket() {
    WSADATA data;
    WSAStartup(MAKEWORD(2, 2), &data);
    const DWORD flags = WSA_FLAG_OVERLAPPED | WSA_FLAG_NO_HANDLE_INHERIT;
    handle_ = WSASocketW(AF_INET, SOCK_STREAM, 0, nullptr, 0, flags);
    u_long on = 1;
    ioctlsocket(handle_, FIONBIO, &on);
  }
  ~Socket() {
    closesocket(handle_);
    WSACleanup();
  }
#else
  Socket() : handle_(::socket(AF_INET, SOCK_STREAM, 0)) {
    ::fcntl(handle_, F_SETFD, FD_CLOEXEC);
    ::fcntl(handle_, F_SETFL, O_NONBLOCK);
#ifdef SO_NOSIGPIPE
    const int on = 1;
    setsockopt(handle_, SOL_SOCKET, SO_NOSIGPIPE, &on, sizeof on);
#endif
  }
  ~Socket() { ::close(handle_); }
#endif

  // Waits for up to 2 s, or until `gives_up()`.
  template <class GivesUp>
  bool connect(const sockaddr_in& to, GivesUp gives_up) {
    const int on = 1;
    setsockopt(handle_, IPPROTO_TCP, TCP_NODELAY, reinterpret_cast<const char*>(&on), sizeof on);
    const auto* address = reinterpret_cast<const sockaddr*>(&to);
    if (::connect(handle_, address, sizeof to) != 0 && !is_busy()) return false;
    const auto limit = Clock::now() + std::chrono::seconds(2);
    int events = 0;
    while (!events && !gives_up() && Clock::now() < limit) events = wait(POLLOUT);
    // Systems differ in the events that they give for a refusal.
    int error = 0;
    socklen_t size = sizeof error;
    getsockopt(handle_, SOL_SOCKET, SO_ERROR, reinterpret_cast<char*>(&error), &size);
    return events == POLLOUT && error == 0;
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
#ifdef MSG_NOSIGNAL
  static constexpr int kSendFlags = MSG_NOSIGNAL, kSendingSide = SHUT_WR;
#else
  static constexpr int kSendFlags = 0, kSendingSide = SHUT_WR;
#endif
  static bool is_busy() { return errno == EAGAIN || errno == EINPROGRESS || errno == EINTR; }
  static int poll_one(pollfd& one) { return ::poll(&one, 1, static_cast<int>(kTick.count())); }
  int handle_;
#endif
};

// In the order in which a full queue gives them up. A state is useless without its frames.
enum Kind { kState, kFrame, kEvent, kSetup, kReply, kKinds };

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
    if (answer_) {
      answer_->append(line.text) += '\n';
      return;
    }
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

  // Between these two, every line goes into the answer to a replay, whatever its size.
  void start_answer() {
    const Lock lock(mutex_);
    answer_.emplace();
  }
  std::string take_answer() {
    const Lock lock(mutex_);
    return std::exchange(answer_, std::nullopt).value_or("");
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
  std::optional<std::string> answer_;
  std::size_t bytes_ = 0, setup_bytes_ = 0;
  std::uint64_t pushed_ = 0;
  bool resend_ = false, closed_ = false;
  Dropped dropped_;
  std::string problem_;
};

// The thread that does all input and output of a recording.
class Writer {
 public:
  Writer(const Options& options, Queue& queue, bool records)
      : options_(options), queue_(queue), header_(header(options)) {
    if (!records) {
      queue_.discard({}, true);
      return;
    }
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
    std::ofstream file(utf8_path(options_.file), std::ios::binary);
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
    // Windows takes 2 s to refuse a connection, and close() should not wait for that again.
    bool has_failed = false;
    const auto gives_up = [&] { return is_late() || (has_failed && closing_); };
    do {
      if (Socket socket; socket.connect(to, gives_up)) {
        open_ = true;
        if (stream(socket)) return {};
      }
      open_ = false;
      has_failed = true;
      queue_.discard("nothing listens on " + place);
      const auto again = Clock::now() + options_.retry;
      while (!closing_ && Clock::now() < again) std::this_thread::sleep_for(kTick);
    } while (!closing_);
    return {};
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

// Only serve(), close() and the destructor wait for the socket or the disk. A game that uses
// tunable(), state() or input() calls them, frame(), poll() and serve() on one thread.
class Client {
 public:
  explicit Client(const Options& options = {})
      : header_(detail::header(options)),
        queue_(options),
        writer_(options, queue_, !is_replaying()) {}

  // Lets Footwork set a float, double, int or bool as `game.NAME`, in the game's own units. Every
  // later frame reads the variable, so it must live on, or the name be given another.
  template <class T>
  void tunable(const std::string& name, T* variable, std::optional<double> low = {},
               std::optional<double> high = {}, std::string source = {},
               const char* file = __builtin_FILE(), int line = __builtin_LINE()) {
    if (source.empty()) source = std::string(file) + ':' + std::to_string(line);
    if (std::is_same_v<T, bool>) {
      low = 0;
      high = 1;
    }
    tunables_[name] = {variable, low, high, std::move(source), {}};
  }

  // `save` returns, as any bytes, all that the game needs to go on from this frame. frame() calls
  // it at once and then every half second. `load` takes those bytes, and returns false if it fails.
  void state(std::function<std::string()> save, std::function<bool(const std::string&)> load) {
    save_ = std::move(save);
    load_ = std::move(load);
  }

  // What the game read to produce the next frame(), as any bytes.
  void input(std::string_view bytes) { input_ = detail::hex(bytes); }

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
    auto line = detail::record("actor").add("name", actor.name);
    if (actor.has_team) line.add("team", actor.team);
    if (actor.radius > 0) line.add("radius", actor.radius);
    if (actor.half_height > 0) line.add("half_height", actor.half_height);
    line.add("style", actor.style).name("weapon", actor.weapon).name("lock", actor.lock);
    line.flag("alive", actor.alive).flag("targetable", actor.targetable);
    if (!actor.collides) line.flag("collides", false);
    queue_.push({detail::kSetup, line.str(), "actor " + actor.name});
  }

  void box(const Box& box) {
    auto shape = detail::Object().add("center", box.center).add("size", box.size);
    const bool is_finite = detail::writable(box.center) && detail::writable(box.size);
    geometry("boxes", shape.add("yaw", box.yaw).str(), box.traversable, is_finite);
  }

  // A traversable mesh is one obstacle, as long as it fits a line: about 7,000 triangles.
  void triangles(const std::vector<std::array<Vec3, 3>>& mesh, bool traversable = false) {
    const std::size_t line_bytes = traversable ? detail::kMaxLine - 1024 : detail::kBatch;
    for (std::size_t next = 0; next < mesh.size();) {
      std::string list;
      while (next < mesh.size() && list.size() < line_bytes) {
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
      if (each.on_ground) actor.flag("on_ground", *each.on_ground);
      if (each.steering_target) actor.name("steering_target", *each.steering_target);
      actor.add("state", each.state).add("planted", each.planted);
      detail::append(list, actor.add("joints", each.joints).add("values", each.values).str());
    }
    auto line = detail::record("frame").add("server_time", server_time);
    if (!input_.empty()) line.raw("input", std::exchange(input_, {}));
    send_tunables();
    timed(detail::kFrame, time, line.raw("actors", '[' + list + ']'));
    send_state(time);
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
  void move_to(double time, std::string_view actor, Vec3 goal) {
    if (!detail::writable(goal)) return queue_.lose(detail::kEvent);
    timed(detail::kEvent, time, event("move_to", actor).add("goal", goal));
  }
  // Both say that the game moved the actor on purpose.
  void teleport(double time, std::string_view actor) {
    timed(detail::kEvent, time, event("teleport", actor));
  }
  void respawn(double time, std::string_view actor) {
    timed(detail::kEvent, time, event("respawn", actor));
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
  // Footwork has sent, and tells Footwork which keys it refused by returning false. A tunable
  // is set without `apply`, and refused outside its range.
  template <class Apply>
  void poll(Apply&& apply) {
    for (const std::string& line : queue_.take_mail()) {
      auto set = detail::members(line);
      if (set["type"] != "\"set\"" || set["id"].empty()) continue;
      std::string refused;
      for (const auto& [key, text] : detail::members(set["values"])) {
        const Value value = detail::parse_value(text);
        if (const auto* own = key.rfind("game.", 0) == 0 ? find(key.substr(5)) : nullptr) {
          const bool is_allowed = !value.number || own->allows(*value.number);
          if (!is_allowed || !own->set(value)) detail::append(refused, detail::json(key));
          continue;
        }
        if (!apply(key, value)) {
          detail::append(refused, detail::json(key));
          continue;
        }
        // A later listener has to learn that the game no longer runs on its first settings.
        const std::string values = detail::Object().raw(key, value.json).str();
        queue_.push(
            {detail::kSetup, detail::record("settings").raw("values", values).str(), "key " + key});
      }
      send_tunables();
      auto reply = detail::record("applied").raw("id", std::string(set["id"]));
      queue_.push({detail::kReply, reply.raw("refused", '[' + refused + ']').str(), {}});
    }
  }
  // For a game that takes only its tunables.
  void poll() {
    poll([](const std::string&, const Value&) { return false; });
  }

  // Whether Footwork started the game for replays. If so, nothing is recorded: call serve().
  bool is_replaying() const { return !replay_address_.empty(); }

  // Plays one frame from the bytes given to input(), and calls frame() and the events as usual.
  using Step = std::function<void(double time, const std::string& input)>;

  // Answers replays on this thread until Footwork hangs up. False if it could not connect, and
  // then problem() says why.
  bool serve(const Step& step) {
    if (!is_replaying()) return false;
    const auto to = detail::loopback(replay_address_);
    detail::Socket socket;
    if (!to || !socket.connect(*to, [] { return false; })) {
      const char* why = to ? "nothing listens on " : "FOOTWORK_REPLAY must be 127.0.0.1:PORT, not ";
      queue_.discard(why + replay_address_, true);
      return false;
    }
    for (std::string bytes = header_, received;;) {
      for (std::size_t sent = 0; sent < bytes.size();) {
        if (socket.wait(POLLOUT) && !socket.send(bytes, sent)) return true;
      }
      std::size_t end = 0;
      for (std::size_t seen = 0; (end = received.find('\n', seen)) == received.npos;) {
        seen = received.size();
        if (socket.wait(POLLIN) && !socket.receive(received)) return true;
      }
      bytes = answer(std::string_view(received).substr(0, end), step);
      received.erase(0, end + 1);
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
    queue_.push({kind, line.raw("time", detail::exact(time)).str(), {}});
  }
  void timed(detail::Kind kind, double time, detail::Object&& line) { timed(kind, time, line); }
  void geometry(std::string_view key, const std::string& list, bool traversable, bool is_finite) {
    if (!is_finite) return queue_.lose(detail::kSetup);
    auto shapes = detail::record("geometry").raw(key, '[' + list + ']');
    const std::string line = shapes.flag("traversable", traversable).str();
    queue_.push({detail::kSetup, line, line});
  }

  const detail::Tunable* find(const std::string& name) const {
    const auto found = tunables_.find(name);
    return found == tunables_.end() ? nullptr : &found->second;
  }

  // All of them whenever one has changed, so that a new connection needs only the last line.
  void send_tunables() {
    if (is_replaying()) return;
    bool has_changed = false;
    for (auto& [name, each] : tunables_) {
      const auto now = each.get();
      has_changed |= std::exchange(each.sent, now) != now;
    }
    if (!has_changed) return;
    detail::Object values;
    for (const auto& [name, each] : tunables_) {
      if (each.sent) values.raw(name, each.describe(*each.sent));
    }
    const std::string line = detail::record("tunables").raw("values", values.str()).str();
    queue_.push({detail::kSetup, line, "tunables"});
  }

  void send_state(double time) {
    if (!save_ || is_replaying() || !detail::writable(time)) return;
    // A clock that has gone back has restarted. The millisecond allows for rounding.
    if (time >= saved_at_ && time < saved_at_ + detail::kStateInterval - 1e-3) return;
    saved_at_ = time;
    timed(detail::kState, time, detail::record("state").raw("data", detail::hex(save_())));
  }

  // Empty for a line that is not a replay.
  std::string answer(std::string_view line, const Step& step) {
    auto request = detail::members(line);
    if (request["type"] != "\"replay\"" || request["id"].empty()) return {};
    const std::string error = replay(request["state"], request["values"], request["frames"], step);
    auto end = detail::record("replayed").raw("id", std::string(request["id"])).add("error", error);
    return queue_.take_answer() + end.str() + '\n';
  }

  // Returns why it failed, if it did.
  std::string replay(std::string_view state, std::string_view values, std::string_view frames,
                     const Step& step) {
    if (!load_) return "the game has no load callback";
    const auto bytes = detail::unhex(state);
    if (!bytes) return "the state was not saved by this client";
    if (!load_(*bytes)) return "the game could not load the state";
    // A range guides the search, and the recorded value may lie outside it.
    for (const auto& [name, text] : detail::members(values)) {
      const detail::Tunable* own = find(name);
      if (!own) return "the game has no tunable named " + name;
      if (!own->set(detail::parse_value(text))) return name + " cannot be " + std::string(text);
    }
    queue_.start_answer();
    for (const std::string_view text : detail::items(frames)) {
      auto entry = detail::members(text);
      const auto time = detail::parse_number(entry["time"]);
      const bool has_input = !entry["input"].empty() && entry["input"] != "null";
      const auto read = has_input ? detail::unhex(entry["input"]) : std::string();
      if (!time || !read) return "a frame has no time, or an input not written by this client";
      step(*time, *read);
    }
    return {};
  }

  const std::string replay_address_ = detail::replay_address(), header_;
  std::map<std::string, detail::Tunable> tunables_;
  std::function<std::string()> save_;
  std::function<bool(const std::string&)> load_;
  std::string input_;  // As JSON.
  double saved_at_ = DBL_MAX;
  detail::Queue queue_;
  detail::Writer writer_;
};

}  // namespace footwork
