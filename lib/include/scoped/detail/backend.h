// Picks the back end of this compilation pass. Each one declares:
//
//   __fence(order, scope)
//   __load(order, scope, word *), __store(order, scope, word *, word)
//   __cas(order, scope, word *, expected, desired), on words of `__smallest_cas` bytes or more
//   __native(operation, order, scope, number *, operand), for what it has an instruction for
//   __before(order, scope), __after(order, scope, old), which enclose each use of the last two
//
// A back end gives a read-modify-write its order either in the operation or in that enclosing pair.

#ifndef _SCOPED_DETAIL_BACKEND_H
#define _SCOPED_DETAIL_BACKEND_H

#include "target.h"

#if _SCOPED_ON_NVIDIA
#include "cuda/compare.h"
#include "cuda/fence.h"
#include "cuda/load_store.h"
#include "cuda/native.h"
#elif defined(_MSC_VER) && !_SCOPED_ON_AMD
#include "interlocked.h"
#else
#include "builtins.h"
#endif

#endif
