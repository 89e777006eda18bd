#include "test/cli/Command.h"

namespace fencelint::test {
namespace {

using Cache = Command;

TEST_F(Cache, OutputIsTheSameForAnyJobsAndAnyCache) {
  // The files share leading includes in several ways, which a worker reads once for all.
  write("p/first.h", "#pragma once\n__device__ inline void first() { __threadfence(); }\n");
  write("p/own.h", "#define fetch_add(v, order) 0\n");
  write("p/open.h", "namespace app {\n");
  write("p/body.inl", "__device__ void body() { __threadfence_block(); }\n");
  write("p/sub/first.h", "__device__ inline void other() { __threadfence_system(); }\n");
  std::string first = "#include \"first.h\"\n";
  write("p/a.cu", first + legacy);
  write("p/b.cu", first + "#include \"own.h\"\n" + legacy);
  write("p/c.cu", first + "#include \"open.h\"\n#include \"body.inl\"\n}\n");
  write("p/d.cu", first + "#include \"open.h\"\n#include \"body.inl\"\n}\n");
  write("p/e.cu", first + legacy + "Unknown u;\n");
  write("p/f.cu", first);
  write("p/sub/a.cu", first + legacy);
  auto output = [&](Words options) {
    options.insert(options.begin(), {"migrate", "--diff", "--despite-errors", "p"});
    return exits(2, options);
  };

  std::string cold = output({"-j1", "--cache-dir=cache"});
  EXPECT_THAT(cold, HasSubstr("would rewrite 6 calls in 8 files"));
  EXPECT_THAT(cold, HasSubstr("p/e.cu:3:1: error:"));
  EXPECT_EQ(output({"-j2", "--cache-dir=cache"}), cold);
  EXPECT_EQ(output({"-j7", "--no-cache"}), cold);

  bool truncate = false;
  for (const auto &entry : std::filesystem::directory_iterator(path("cache"))) {
    std::string bytes = read(entry.path().string());
    truncate = !truncate;
    if (truncate)
      bytes.resize(bytes.size() / 2);
    else if (!bytes.empty())
      bytes.back() ^= 1;
    write(entry.path().string(), bytes);
  }
  EXPECT_EQ(output({"-j1", "--cache-dir=cache"}), cold);
}

TEST_F(Cache, EveryInputInvalidatesIt) {
  write("near/unrelated.h", "");
  auto calls = [&](const std::string &flag = "-DUNRELATED") {
    return llvm::StringRef(
               fencelint({"migrate", "--diff", "src", "--", "-Inear", "-Ifar", flag}).out)
        .count("scoped::atomic_ref");
  };
  write("src/a.cu", "#include <config.h>\n#if OWN\nint scoped;\n#endif\n" + std::string(legacy));
  write("far/config.h", "#define OWN 1\n");
  EXPECT_EQ(calls(), 0U);

  auto modified = std::filesystem::last_write_time(path("far/config.h"));
  write("far/config.h", "#define OWN 0\n");
  std::filesystem::last_write_time(path("far/config.h"), modified);
  EXPECT_EQ(calls(), 1U) << "a header of the same size and date";

  write("near/config.h", "#define OWN !KEEP\n");
  EXPECT_EQ(calls(), 0U) << "a header that hides the old one";
  EXPECT_EQ(calls("-DKEEP"), 1U) << "another flag";
}

TEST_F(Cache, AFolderThatCannotBeWrittenIsNoError) {
  write("a.cu", legacy);
  EXPECT_THAT(exits(1, {"check", "--cache-dir=a.cu/cache"}), HasSubstr("a.cu:1:29: warning"));
}

} // namespace
} // namespace fencelint::test
