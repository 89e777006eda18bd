#include "checks/driver/EventDumps.h"

#include "checks/core/KernelAnalysis.h"
#include "checks/core/Printable.h"
#include "checks/ir/Dump.h"

#include "clang/AST/Decl.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/Path.h"

namespace fencelint::driver {

std::vector<Finding> dumpEntries(const EventGraph &graph, edit::EventLocator &locator,
                                 source::UserFiles &files) {

  std::map<Position, Finding> remarks;
  for (const Entry &entry : graph.entries) {
    std::optional<Position> at = locator.position(entry.function->getLocation());
    if (!at)
      continue;
    auto placeOf = [&](EventId event) -> std::string {
      std::optional<Position> place = locator.position(event);
      if (!place)
        return "";
      return llvm::formatv("{0}:{1}", printable(unicode(llvm::sys::path::filename(place->file))),
                           files.text(files.file(place->file)).lineAndColumn(place->offset).first);
    };
    Finding &remark = remarks[*at];
    remark = {.check = eventDumpRemark.str(),
              .at = *at,
              .message = "the events of '" + entry.function->getNameAsString() + "'",
              .isRemark = true,
              .trace = remark.trace + dumpEvents(graph, entry, placeOf)};
  }
  auto list = llvm::make_second_range(remarks);
  return {list.begin(), list.end()};
}

} // namespace fencelint::driver
