#include "rewriter/parse/Serialization.h"

#include <cstring>

namespace fencelint {
namespace {

// A structured binding must name every member, so a new member cannot be forgotten here.
auto members(Position &value) {
  auto &[file, offset] = value;
  return std::tie(file, offset);
}
auto members(edit::Site &value) {
  auto &[name, cuda, foreign, dependent, mayDifferOnHost, hidden, beforeCxx17, asFunction,
         includeFirst, refusal, call, includeIn] = value;
  return std::tie(name, cuda, foreign, dependent, mayDifferOnHost, hidden, beforeCxx17, asFunction,
                  includeFirst, refusal, call, includeIn);
}
auto members(PassError &value) {
  auto &[file, line, column, message] = value;
  return std::tie(file, line, column, message);
}
auto members(DeviceTemplate &value) {
  auto &[name, isInstantiated] = value;
  return std::tie(name, isInstantiated);
}

auto members(SkippedBranch &value) {
  auto &[begin, end] = value;
  return std::tie(begin, end);
}

auto members(LaunchSummary::Argument &value) {
  auto &[buffer, isPeers] = value;
  return std::tie(buffer, isPeers);
}

auto members(LaunchSummary &value) {
  auto &[kernel, grid, block, arguments] = value;
  return std::tie(kernel, grid, block, arguments);
}

auto members(PassResult &value) {
  auto &[errors, isCutShort, files, activeNames, fingerprint, filesWithDeviceCode, skippedByClang,
         takenBranches, sites, faults, demands, templates, launches, openKernels, inputs] = value;
  return std::tie(errors, isCutShort, files, activeNames, fingerprint, filesWithDeviceCode,
                  skippedByClang, takenBranches, sites, faults, demands, templates, launches,
                  openKernels, inputs);
}

auto members(Exposure &value) {
  auto &[lack, trail, formalOnly, repeat] = value;
  return std::tie(lack, trail, formalOnly, repeat);
}

auto members(hardware::Demand &value) {
  auto &[need, at, name, site, evidence] = value;
  return std::tie(need, at, name, site, evidence);
}
auto members(Edit &value) {
  auto &[at, length, text] = value;
  return std::tie(at, length, text);
}
auto members(Note &value) {
  auto &[at, message] = value;
  return std::tie(at, message);
}
auto members(CallChange &value) {
  auto &[at, acquires, releases, scope, order, becomes] = value;
  return std::tie(at, acquires, releases, scope, order, becomes);
}
auto members(Repair &value) {
  auto &[edits, calls, needsInclude] = value;
  return std::tie(edits, calls, needsInclude);
}
auto members(Callers &value) {
  auto &[around, unfollowed, areNone] = value;
  return std::tie(around, unfollowed, areNone);
}
auto members(Finding &value) {
  auto &[check, at, message, edits, needsInclude, includeFirst, notes, repair, formalOnly, isRemark,
         trace, exposures, callers, handOffs] = value;
  return std::tie(check, at, message, edits, needsInclude, includeFirst, notes, repair, formalOnly,
                  isRemark, trace, exposures, callers, handOffs);
}
auto members(Input &value) {
  auto &[question, path, answer] = value;
  return std::tie(question, path, answer);
}
auto members(WorkerMessage &value) {
  auto &[kind, passes, payload] = value;
  return std::tie(kind, passes, payload);
}
template <class Key, class Value> auto members(std::pair<Key, Value> &value) {
  return std::tie(value.first, value.second);
}

template <class T>
concept Flat = std::has_unique_object_representations_v<T>;

class Writer {
public:
  template <class T> void put(const T &value) {
    if constexpr (Flat<T>) {
      bytes.append(reinterpret_cast<const char *>(&value), sizeof value);
    } else if constexpr (std::is_same_v<T, std::string>) {
      put(value.size());
      bytes += value;
    } else if constexpr (requires { value.has_value(); }) {
      put(value.has_value());
      if (value)
        put(*value);
    } else if constexpr (requires { value.size(); }) {
      put(value.size());
      for (const auto &element : value)
        put(element);
    } else {
      std::apply([&](const auto &...member) { (put(member), ...); },
                 members(const_cast<T &>(value)));
    }
  }

  std::string bytes;
};

class Reader {
public:
  template <class T> bool get(T &value) {
    if constexpr (Flat<T>) {
      if (bytes.size() < sizeof value)
        return false;
      std::memcpy(&value, bytes.begin(), sizeof value);
      bytes = bytes.drop_front(sizeof value);
      return true;
    } else {
      return std::apply([&](auto &...member) { return (get(member) && ...); }, members(value));
    }
  }

  bool get(std::string &text) {
    size_t size = 0;
    if (!getSize(size))
      return false;
    text = bytes.take_front(size);
    bytes = bytes.drop_front(size);
    return true;
  }

  template <class T> bool get(std::optional<T> &value) {
    bool present = false;
    return get(present) && (!present || get(value.emplace()));
  }

  template <class T> bool get(std::vector<T> &list) {
    size_t size = 0;
    if (!getSize(size))
      return false;
    list.resize(size);
    return llvm::all_of(list, [&](T &element) { return get(element); });
  }

  template <class Key, class Value> bool get(std::map<Key, Value> &map) {
    std::vector<std::pair<Key, Value>> entries;
    if (!get(entries))
      return false;
    map.insert(std::make_move_iterator(entries.begin()), std::make_move_iterator(entries.end()));
    return true;
  }

  llvm::StringRef bytes;

private:
  bool getSize(size_t &size) { return get(size) && size <= bytes.size(); }
};

template <class T> std::string write(const T &value) {
  Writer writer;
  writer.put(value);
  return std::move(writer.bytes);
}

template <class T> bool read(llvm::StringRef &bytes, T &value) {
  Reader reader{bytes};
  if (!reader.get(value))
    return false;
  bytes = reader.bytes;
  return true;
}

} // namespace

std::string encode(const WorkerMessage &message) { return write(message); }
std::string encode(const std::vector<LaunchSummary> &launches) { return write(launches); }
std::string encode(const InputList &inputs) { return write(inputs); }
std::string encode(const PassResult &result) { return write(result); }

bool decode(llvm::StringRef &bytes, WorkerMessage &message) { return read(bytes, message); }
bool decode(llvm::StringRef &bytes, InputList &inputs) { return read(bytes, inputs); }
bool decode(llvm::StringRef &bytes, PassResult &result) { return read(bytes, result); }

} // namespace fencelint
