#include "test/ordering/Warnings.h"

namespace fencelint::test {
namespace {

/// A folder of fixtures, and which of so many shares of it, so that CTest can spread the work.
struct Share {
  const char *folder;
  size_t index = 0;
  size_t count = 1;
};

std::ostream &operator<<(std::ostream &out, const Share &share) {
  return out << share.folder << share.index;
}

class SharedParse : public Ordering, public testing::WithParamInterface<Share> {
protected:
  /// A run of one file has nothing to share its parse with.
  std::vector<Warning> findingsIn(const Words &files) const {
    Words arguments{"check", "-j1", "--no-cache", "--strict", "--checks=fencelint-*"};
    llvm::append_range(arguments, files);
    llvm::append_values(arguments, "--", "-arch=sm_90");
    ProcessResult result = fencelint(arguments);
    EXPECT_LE(result.status, 1) << result.err;
    return parseWarnings(result.out);
  }
};

TEST_P(SharedParse, ChangesNoFinding) {
  Words files;
  Texts texts = readFixtures(GetParam().folder, ".cu");
  for (auto [index, text] : llvm::enumerate(texts)) {
    if (index % GetParam().count != GetParam().index)
      continue;
    write(text.first, text.second);
    files.push_back(text.first);
  }
  ASSERT_GT(files.size(), 1U);
  std::vector<Warning> together = findingsIn(files);
  EXPECT_FALSE(together.empty());
  for (const std::string &file : files) {
    std::vector<Warning> own = together;
    std::erase_if(own, [&](const Warning &warning) { return warning.file != file; });
    EXPECT_THAT(findingsIn({file}), testing::ContainerEq(own));
  }
}

INSTANTIATE_TEST_SUITE_P(AllFixtures, SharedParse,
                         testing::Values(Share{"events"}, Share{"field"}, Share{"forms"},
                                         Share{"ordering"}, Share{"spellings"}, Share{"target"},
                                         Share{"tighten"}, Share{"variations", 0, 3},
                                         Share{"variations", 1, 3}, Share{"variations", 2, 3}));

} // namespace
} // namespace fencelint::test
