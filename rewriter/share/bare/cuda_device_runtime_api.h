// Programs include this by name; all that it offers is declared elsewhere.
#pragma once
#pragma clang system_header

#include "cuda_runtime_api.h"
