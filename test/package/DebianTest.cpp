#include "test/package/Packaging.h"

#include "llvm/Support/Program.h"

namespace fencelint::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::Not;

using DebianPackage = Packaging;

TEST_F(DebianPackage, NamesWhatItNeedsAndWorksUnpacked) {
  if (!llvm::sys::findProgramByName("dpkg-shlibdeps"))
    GTEST_SKIP() << "needs dpkg-dev";
  std::string config = FENCELINT_BINARY_DIR "/CPackConfig.cmake";
  expect(0,
         {"cpack", "--config", config, "-B", path(), "-D", "CPACK_DEBIAN_FILE_NAME=fencelint.deb"});
  ASSERT_FALSE(HasFailure());

  EXPECT_EQ(expect(0, {"dpkg-deb", "--field", "fencelint.deb", "Package", "Version"}),
            "Package: fencelint\nVersion: " FENCELINT_VERSION "\n");
  EXPECT_THAT(expect(0, {"dpkg-deb", "--field", "fencelint.deb", "Depends"}),
              AllOf(HasSubstr("libllvm22"), HasSubstr("libclang-cpp22"),
                    HasSubstr("libclang-common-22-dev"), HasSubstr("libstdc++-dev"),
                    Not(HasSubstr("cuda")), Not(HasSubstr("nvidia"))));
  EXPECT_THAT(expect(0, {"apt-get", "install", "--simulate", "--reinstall", "./fencelint.deb"}),
              HasSubstr("Inst fencelint"));

  expect(0, {"dpkg-deb", "--extract", "fencelint.deb", "root"});
  EXPECT_TRUE(exists("root/usr/lib/fencelint-tidy.so"));
  EXPECT_TRUE(exists("root/usr/share/cmake/scoped/scopedConfig.cmake"));
  EXPECT_THAT(expect(1, {"root/usr/bin/fencelint", "check", "--no-cache",
                         "root/usr/share/doc/fencelint/docs/example"}),
              HasSubstr("[fencelint-legacy-atomic]"));
}

} // namespace
} // namespace fencelint::test
