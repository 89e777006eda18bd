// Which accesses may be to the same memory, whichever threads run them.

#pragma once

#include "checks/analysis/Buffers.h"

#include "llvm/ADT/StringMap.h"

namespace fencelint::analysis {

enum class Among { All, Strong, Writes };

/// Goes by places and fixed offsets. `Conflicts` then tells whether two threads can really meet.
class Sharing {
public:
  Sharing(EventGraph &graph, Budget &budget, Values &values, Locations &locations,
          const Shapes &shapes, const Buffers &buffers);

  bool mayAlias(EventId a, EventId b);
  /// Also true on weaker hints, which are enough to block an edit but not to raise a warning: one
  /// allocation behind two parameters, or one name in two kernels.
  bool isSuspectedAlias(EventId a, EventId b);
  /// Whether two that `mayAlias` tells apart could yet be to one buffer, through pointers of
  /// unknown origin, such as one to another block's shared memory, or fields of different types.
  bool mayBeDisguisedAlias(EventId a, EventId b);
  /// Whether a pointer was neither read from memory nor came from code that is not followed.
  bool isTraced(TermId root) const;
  /// Whether an access may be to a signal's word, and not to data in the same workspace.
  bool mayBeWordOf(EventId access, EventId signal);

  /// An entry point's accesses that may alias one, in order.
  llvm::ArrayRef<EventId> aliasesIn(unsigned entry, EventId access, Among among = Among::All);
  llvm::ArrayRef<EventId> aliasesBeside(EventId access, Among among = Among::All) {
    return aliasesIn(graph.events[access].entry, access, among);
  }
  /// Those of all other entry points. It takes time for each, so it is for waits that need it.
  std::vector<EventId> aliasesElsewhere(EventId access, Among among = Among::All);
  std::vector<EventId> aliasesAnywhere(EventId access, Among among = Among::All);

  /// Whether an access goes by a field that some code gives one value in several objects.
  bool isRepeatedInTable(EventId access);

  /// Whether the host works on an access's word while its kernel runs.
  bool isSharedWithHost(EventId access);
  /// Whether a kernel on another GPU has the buffer of an access.
  bool mayBeAcrossDevices(EventId access);
  bool isImported(EventId access);
  /// Whether a kernel on another GPU can reach the very word of one access through the other.
  bool isSharedAcrossDevices(EventId a, EventId b);

  /// Accesses that may alias have one in common.
  struct Key {
    enum class Kind { Root, Buffer, Name, Holder, Field, HostAccess };
    Kind kind;
    int64_t value;

    auto operator<=>(const Key &) const = default;
  };
  std::set<Key> keysOf(EventId access);

private:
  struct Bucket {
    std::vector<EventId> moving;
    std::multimap<int64_t, EventId> fixed; ///< By offset.
    int64_t widest = 0;
  };

  bool isHosts(EventId access) const;
  std::optional<Key> likenessOf(TermId root);
  bool rootsMatch(TermId a, TermId b, bool goByName);
  void noteRepeats(const Event &store);
  bool hostMayAlias(EventId onDevice, EventId onHost);

  EventGraph &graph;
  Budget &budget;
  Values &values;
  Locations &locations;
  const Shapes &shapes;
  const Buffers &buffers;
  llvm::StringMap<int64_t> names;
  std::optional<std::set<int64_t>> repeatedFields;
  std::map<Key, std::map<unsigned, Bucket>> buckets;
  /// By all that the answer depends on, so that a buffer's accesses share one list.
  std::map<std::tuple<unsigned, unsigned, Among, std::vector<Place>, std::optional<int64_t>,
                      unsigned, EventId>,
           std::vector<EventId>>
      aliases;
};

} // namespace fencelint::analysis
