// Wrong on purpose: an ordinary load polls the turn, so the compiler or the L1 cache can answer
// with the first value for ever.

constexpr unsigned patience = 1 << 22;

// The blocks take turns to append their number to a log. All must fit on the GPU at once.
extern "C" __global__ void appendInTurn(unsigned *turn, unsigned *log, unsigned *length,
                                        unsigned rounds, unsigned *stalled) {
  for (unsigned round = 0; round < rounds; ++round) {
    const unsigned ownTurn = round * gridDim.x + blockIdx.x;
    unsigned attempt = 0;
    while (*turn != ownTurn && attempt < patience)
      ++attempt;
    if (attempt == patience) {
      atomicOr(stalled, 1);
      return;
    }
    __threadfence();
    log[*length] = blockIdx.x;
    *length += 1;
    __threadfence();
    atomicExch(turn, ownTurn + 1);
  }
}
