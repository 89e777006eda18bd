// Reads the rewritten sources as text, so that the tool is not the only judge of its own work.

#include <gtest/gtest.h>

#include <filesystem>
#include <fstream>
#include <regex>
#include <sstream>

namespace fencelint::integration {
namespace {

std::ptrdiff_t countMatches(const std::filesystem::path &file, const std::regex &pattern) {
  std::ostringstream contents;
  contents << std::ifstream(file).rdbuf();
  const std::string text = contents.str();
  return std::distance(std::sregex_iterator(text.begin(), text.end(), pattern), {});
}

TEST(RewrittenSources, HaveALibraryCallInPlaceOfEveryLegacyCall) {
  const std::regex legacy(R"(\b(atomic[A-Z]|__threadfence))");
  const std::regex library(R"(scoped::(atomic_ref|atomic_thread_fence)\()");
  for (const auto &original : std::filesystem::directory_iterator(FENCELINT_PROGRAM_DIR)) {
    const auto rewritten = FENCELINT_REWRITTEN_DIR / original.path().filename();
    SCOPED_TRACE(rewritten);
    EXPECT_GT(countMatches(original, legacy), 0);
    EXPECT_EQ(countMatches(rewritten, legacy), 0);
    EXPECT_EQ(countMatches(rewritten, library), countMatches(original, legacy));
  }
}

} // namespace
} // namespace fencelint::integration
