// Runs one thread's PTX from one access, fence or barrier to the next.

#pragma once

#include "test/random/oracle/Module.h"

#include <array>

namespace fencelint::oracle {

enum class Scope { Block, Device, System };

/// One thread stands for its warp, whose other lanes must do nothing but meet at barriers. A host
/// thread is like a kernel on a GPU of its own.
struct Placement {
  const Kernel *kernel;
  unsigned gpu = 0;
  unsigned grid = 0;
  int64_t block = 0;
  int64_t blocks = 1;
  std::array<int64_t, 2> thread{};
  std::array<int64_t, 2> threads{1, 1};

  bool sharesBlockWith(const Placement &other) const {
    return grid == other.grid && block == other.block;
  }
};

/// What a thread does next that others can notice.
struct Action {
  enum class Kind { Load, Store, Update, Fence, Barrier, Arrive, Exit, Spin, Unsupported };

  Kind kind = Kind::Exit;
  bool isStrong = false;
  bool acquires = false;
  bool releases = false;
  bool isSequential = false;
  bool isReduction = false; ///< Its read is part of no acquire.
  Scope scope = Scope::Device;
  int64_t address = 0; ///< Or a barrier's number.
  int64_t value = 0;   ///< What is stored, or the warps that a barrier counts; 0 for all.
};

class Thread {
public:
  explicit Thread(const Placement &placement);

  /// `Spin` if the thread has gone round a loop and changed nothing, so that it may do so for ever.
  const Action &next() const { return action; }
  /// What the update that is next would store over a value; nothing if it is a swap that fails.
  std::optional<int64_t> update(int64_t old) const;
  /// Finishes the action, which read `result` and may have changed what others see.
  void complete(int64_t result, bool hasEffect);
  /// For `Spin`: how many actions its last round had.
  unsigned lengthOfRound() const { return actions - roundStart; }
  const Instruction &instruction() const { return kernel->code[at]; }

private:
  struct Visit {
    size_t head;
    std::vector<int64_t> live;
    unsigned actions;
  };

  int64_t valueOf(size_t operand) const;
  bool repeats();
  bool accessLocal();
  Action describe() const;
  void run();

  const Kernel *kernel;
  size_t at = 0;
  std::vector<int64_t> registers;
  std::map<int64_t, int64_t> locals;
  std::vector<Visit> visits; ///< Since the last effect.
  unsigned actions = 0;
  unsigned roundStart = 0;
  Action action;
};

} // namespace fencelint::oracle
