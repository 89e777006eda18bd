// Wrong on purpose: taking the lock is no acquire. Reading `instalment` brings `balance` into the
// L1 cache too, so the holder overwrites the deposits that were made while it waited.

constexpr unsigned patience = 1 << 22;

struct Account {
  unsigned instalment, balance;
};

__device__ bool tryLock(unsigned *lock) {
  for (unsigned attempt = 0; attempt < patience; ++attempt)
    if (atomicCAS(lock, 0, 1) == 0)
      return true;
  return false;
}

__device__ void unlock(unsigned *lock) {
  __threadfence();
  atomicExch(lock, 0);
}

extern "C" __global__ void deposit(unsigned *lock, Account *account, unsigned deposits,
                                   unsigned *stalled) {
  for (unsigned made = 0; made < deposits; ++made) {
    const unsigned amount = account->instalment;
    if (!tryLock(lock)) {
      atomicOr(stalled, 1);
      return;
    }
    account->balance += amount;
    unlock(lock);
  }
}
