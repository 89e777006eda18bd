// All that a rule needs of a parsed unit, to place a finding and to spell its fix.

#pragma once

#include "checks/edit/EventLocator.h"

namespace fencelint::edit {

struct UnitSyntax {
  clang::ASTContext &ast;
  clang::Preprocessor &preprocessor;
  const TokenFacts &facts;
  source::UserFiles &files;
  const Sites &sites;
  EventLocator &locator;
};

} // namespace fencelint::edit
