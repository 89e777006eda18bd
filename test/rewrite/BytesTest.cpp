#include "test/rewrite/Migration.h"

namespace fencelint::test {
namespace {

using Bytes = Migration;

TEST_F(Bytes, EveryOtherByteIsLeftAlone) {
  std::string before = "__global__ void k() {\t__threadfence();\t}";
  std::string after =
      "__global__ void k() {\tscoped::atomic_thread_fence(scoped::seq_cst, scoped::device);\t}";
  std::string include = "#include <scoped/atomic.h>";
  std::string mark = "\xEF\xBB\xBF";
  given("crlf.cu",
        "#include <stddef.h>\r\n+" + include + "\r\n-" + before + "\r\n+" + after + "\r\n");
  given("mark.cu", "-" + mark + before + "\n+" + mark + include + "\n+\n+" + after + "\n");
  given("marked include.cu",
        mark + "#include <stddef.h>\n+" + include + "\n-" + before + "\n+" + after + "\n");
  given("latin1.cu", "// caf\xE9 \xFF \n\n+" + include + "\n+\n-" + before + "\n+" + after + "\n");
  given("d\xC3\xA9j\xC3\xA0 vu/a b.cu", "+" + include + "\n+\n-" + before + "\n+" + after + "\n");
  given("continued.cu", "+" + include + "\r\n+\r\n#define F(p) \\\r\n-atomicAdd(p,\\\r\n-1)\r\n" +
                            "+scoped::atomic_ref(*(p), scoped::device).fetch_add(\\\r\n" +
                            "+1, scoped::relaxed)\r\n__global__ void k(int *a) { F(a); }\r\n");
  write("unterminated.cu", before);
  write("cr.cu", "#include <stddef.h>\r" + before + "\r");
  expectMigration();
  EXPECT_EQ(read("unterminated.cu"), include + "\n\n" + after);
  EXPECT_EQ(read("cr.cu"), "#include <stddef.h>\r" + include + "\r" + after + "\r");
}

} // namespace
} // namespace fencelint::test
