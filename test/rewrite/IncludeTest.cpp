#include "test/rewrite/Migration.h"

namespace fencelint::test {
namespace {

/// `@` stands for a definition that has a legacy call.
class Include : public Migration {
protected:
  void givenCall(const std::string &name, llvm::StringRef listing) {
    auto [above, below] = listing.split("@\n");
    std::string head = "__device__ inline void " + name.substr(0, name.find('.')) + "_() { ";
    given(name, above.str() + "-" + head + "__threadfence(); }\n+" + head +
                    "scoped::atomic_thread_fence(scoped::seq_cst, scoped::device); }\n" +
                    below.str());
  }
};

TEST_F(Include, GoesWhereItIsAlwaysReached) {
  given("empty.h", "");
  given("unscoped/atomic.h", "");
  givenCall("licence.cuh",
            "// Licence.\n\n+#include <scoped/atomic.h>\n+\n// About the code.\n@\n");
  givenCall("once.cuh", "#pragma once\n+#include <scoped/atomic.h>\n\n@\n");
  givenCall("guard.cuh", "#ifndef G\n#define G\n+#include <scoped/atomic.h>\n+\n@\n#endif // G\n");
  givenCall("defined.cuh",
            "#if !defined(D)\n#define D\n+#include <scoped/atomic.h>\n+\n@\n#endif\n");
  givenCall("fallback.cuh", "+#include <scoped/atomic.h>\n+\n#ifndef N\n#define N 1\n#endif\n@\n");
  givenCall(
      "angled.cuh",
      "#include <stddef.h> // size_t\n+#include <scoped/atomic.h>\n#include \"empty.h\"\n@\n");
  givenCall("conditional.cuh", "#include \"empty.h\"\n+#include <scoped/atomic.h>\n"
                               "#ifdef __CUDACC__\n#include <stddef.h>\n@\n#endif\n");
  givenCall("late.cuh", "+#include <scoped/atomic.h>\n+\n@\n#include <stddef.h>\n");
  givenCall("present.cuh", "#include <scoped/atomic.h>\n@\n");
  givenCall("sometimes.cuh",
            "+#include <scoped/atomic.h>\n+\n#ifdef NEW\n#include <scoped/atomic.h>\n#endif\n@\n");
  givenCall("similar.cuh", "#include \"unscoped/atomic.h\"\n+#include <scoped/atomic.h>\n@\n");
  expectMigration();
}

TEST_F(Include, StandsBelowTheLicenceAndAboveTheCodesOwnComments) {
  std::string paragraph = "+\n+#include <scoped/atomic.h>\n+\n";
  givenCall("block.cuh",
            "/* Copyright 2020 The Authors.\n * All rights reserved. */\n" + paragraph + "@\n");
  givenCall("lines.cuh", "// SPDX-License-Identifier: MIT\n// See the file COPYING.\n" + paragraph +
                             "/// About the code.\n@\n");
  givenCall("once.cuh", "#pragma once\n// Copyright 2020 The Authors.\n" + paragraph + "@\n");
  givenCall("about.cuh", "+#include <scoped/atomic.h>\n+\n// About the code.\n@\n");
  expectMigration();
}

TEST_F(Include, NeverLandsInsideANamespaceOrAFunction) {
  givenCall("members.inl", "@\n");
  given("body.inc", R"(
-__threadfence_block();
+scoped::atomic_thread_fence(scoped::seq_cst, scoped::block);
)");
  given("a.cu", R"(
+#include <scoped/atomic.h>
+
namespace app {
#include "members.inl"
}
__global__ void k() {
#include "body.inc"
  app::members_();
}
)");
  expectVerifiedMigration();
}

TEST_F(Include, PrecedesAHeaderThatOpensANamespace) {
  given("open.h", "namespace app {\n");
  given("close.h", "}\n");
  givenCall("members.inl", "@\n");
  givenCall("own.cuh", "#pragma once\n+#include <scoped/atomic.h>\n#include \"open.h\"\n@\n}\n");
  for (std::string name : {"a.cu", "b.cu"})
    given(name, R"(
+#include <scoped/atomic.h>
#include "open.h"
#include "members.inl"
#include "close.h"
#include "own.cuh"
__global__ void k() { app::members_(); app::own_(); }
)");
  expectMigration();
}

TEST_F(Include, IsNotPutInAFileOutsideThePaths) {
  given("body.inc", "__threadfence(); // left: may not be edited\n");
  given("a.cu", "__global__ void k() {\n#include \"body.inc\"\n}\n");
  write("compile_commands.json",
        R"([{"file": "a.cu", "command": "nvcc -c a.cu", "directory": ")" + path() + "\"}]");
  expectMigration({"body.inc"});
}

} // namespace
} // namespace fencelint::test
