/* scoped: atomics and fences that state their memory order and thread scope, for GPUs and CPUs.
 *
 *   scoped::atomic_ref(bins[b], scoped::device).fetch_add(1, scoped::relaxed);
 *   scoped::atomic_add(&bins[b], 1, scoped::relaxed, scoped::device);
 *   scoped::atomic_thread_fence(scoped::seq_cst, scoped::device);
 *
 * This header lands in old code and in headers shared with C. So it declares nothing in C or in
 * plain C++ before C++14, includes no other library, hides the user's macros from its public names,
 * and spells every other name in the reserved style. */

#ifndef _SCOPED_ATOMIC_H_INCLUDED
#define _SCOPED_ATOMIC_H_INCLUDED

#if defined(__cplusplus) && (__cplusplus >= 201402L || defined(_MSVC_LANG) || defined(__CUDACC__))

/* NVRTC has no push_macro, so it could not bring a hidden macro back. */
#ifndef __CUDACC_RTC__
#include "detail/hide_macros.h"
#endif

extern "C++" {
#include "detail/atomic_ref.h"
#include "detail/functions.h"
}

#ifndef __CUDACC_RTC__
#include "detail/restore_macros.h"
#endif

#endif
#endif
