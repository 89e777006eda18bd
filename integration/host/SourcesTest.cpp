// Reads the rewritten sources as text, so that the tool is not the only judge of its own work.

#include <gtest/gtest.h>

#include <filesystem>
#include <fstream>
#include <regex>
#include <sstream>

namespace fencelint::integration {
namespace {

std::filesystem::path rewrittenPath(const char *name) {
  return std::filesystem::path(FENCELINT_REWRITTEN_DIR) / name;
}

std::ptrdiff_t countMatches(const std::filesystem::path &file, const std::regex &pattern) {
  std::ostringstream contents;
  contents << std::ifstream(file).rdbuf();
  const std::string text = contents.str();
  return std::distance(std::sregex_iterator(text.begin(), text.end(), pattern), {});
}

TEST(RewrittenSources, HaveALibraryCallInPlaceOfEveryLegacyCall) {
  const std::regex legacy(R"(\b(atomic[A-Z]|__threadfence))");
  const std::regex library(R"(scoped::(atomic_ref|atomic_cas|atomic_thread_fence)\()");
  for (const auto &original : std::filesystem::directory_iterator(FENCELINT_PROGRAM_DIR)) {
    const auto rewritten = rewrittenPath("programs") / original.path().filename();
    SCOPED_TRACE(rewritten);
    EXPECT_GT(countMatches(original, legacy), 0);
    EXPECT_EQ(countMatches(rewritten, legacy), 0);
    EXPECT_EQ(countMatches(rewritten, library), countMatches(original, legacy));
  }
}

TEST(TightenedSources, HaveOneWayOrdersInPlaceOfEveryFence) {
  const std::regex strong("__threadfence|scoped::seq_cst");
  for (const char *name :
       {"tightened/programs/synchronization.cu", "tightened/benchmark/kernels/handoffs.cu"}) {
    SCOPED_TRACE(name);
    EXPECT_EQ(countMatches(rewrittenPath(name), strong), 0);
    EXPECT_GT(countMatches(rewrittenPath(name), std::regex("scoped::acquire")), 0);
    EXPECT_GT(countMatches(rewrittenPath(name), std::regex("scoped::release")), 0);
  }
}

} // namespace
} // namespace fencelint::integration
