// Each size and kind of access, with no header of the platform's.

#include <scoped/atomic.h>

struct Wide {
  long long first, second;
};

template <class T> void access(T *p) {
  p[1] = scoped::atomic_load(p, scoped::acquire, scoped::system);
  scoped::atomic_store(p, p[2], scoped::release, scoped::system);
  p[3] = scoped::atomic_exchange(p, p[4], scoped::seq_cst, scoped::system);
  scoped::atomic_thread_fence(scoped::seq_cst, scoped::system);
}
template void access(char *);
template void access(short *);
template void access(float *);
template void access(long long *);
template void access(Wide *);

double largest(double *p) { return scoped::atomic_max(p, 1, scoped::relaxed, scoped::system); }
