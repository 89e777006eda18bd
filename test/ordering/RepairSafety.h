#pragma once

#include "test/ordering/Warnings.h"

namespace fencelint::test {

/// Why a repair is refused that may leave a thread's data unordered.
inline const std::string unproved = "not proved to order every thread";

class RepairSafety : public Ordering {
protected:
  std::string repaired(const std::string &source) const {
    write("a.cu", source);
    EXPECT_THAT(warnings(), testing::Not(testing::IsEmpty()));
    fencelint({"migrate", "--repair", orderingOnly});
    return read("a.cu");
  }

  void expectRepair(const std::string &source) const {
    EXPECT_THAT(repaired(source), testing::HasSubstr("scoped::release"));
    EXPECT_THAT(warnings(), testing::IsEmpty());
  }

  void expectNoRepair(const std::string &source, const std::string &reason) const {
    EXPECT_EQ(repaired(source), source);
    EXPECT_THAT(warnings(), testing::Contains(testing::Field(
                                &Warning::notes, testing::Contains(testing::HasSubstr(reason)))));
  }
};

} // namespace fencelint::test
