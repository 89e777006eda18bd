// Starting and stopping the profiler.
#pragma once
#pragma clang system_header

#include "cuda_runtime_api.h"

__FENCELINT_HOST cudaProfilerStart(void);
__FENCELINT_HOST cudaProfilerStop(void);
