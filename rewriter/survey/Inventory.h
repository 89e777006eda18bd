#pragma once

#include "checks/legacy/Site.h"

namespace fencelint {

/// Every legacy name in a file's text, as it looks to someone who has parsed nothing: either
/// plainly not CUDA's, or left for the reason that applies if no parse meets it.
Sites takeInventory(const SourceText &text);

} // namespace fencelint
