// Lists the legacy names in a file without parsing it.

#pragma once

#include "checks/edit/Site.h"

namespace fencelint {

/// Every legacy name in a file's text, as it looks to someone who has parsed nothing: either
/// plainly not CUDA's, or left for the reason that applies if no parse meets it.
edit::Sites takeInventory(const source::SourceText &text);

} // namespace fencelint
