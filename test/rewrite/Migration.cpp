#include "test/rewrite/Migration.h"

#include "llvm/ADT/StringExtras.h"

namespace fencelint::test {

using testing::HasSubstr;

void Migration::given(const std::string &name, llvm::StringRef listing) {
  std::string before;
  std::string &after = textsAfter[name];
  listing.consume_front("\n");
  while (!listing.empty()) {
    llvm::StringRef line = listing.take_front(listing.split('\n').first.size() + 1);
    listing = listing.drop_front(line.size());
    if (line.consume_front("-")) {
      before += line;
      continue;
    }
    if (!line.consume_front("+"))
      before += line;
    if (llvm::StringRef reason = line.split("// left: ").second.rtrim(); !reason.empty())
      reasonsByLine[name + ":" + std::to_string(llvm::count(after, '\n') + 1)] = reason;
    after += line;
  }
  write(name, before);
}

std::string Migration::expectMigration(Words arguments) const {
  arguments.insert(arguments.begin(), {"migrate", "-j1"});
  ProcessResult first = fencelint(arguments);
  EXPECT_EQ(first.status, reasonsByLine.empty() ? 0 : 1) << first.out << first.err;
  expectTextsAfter();
  expectWarnings(first.out);

  ProcessResult second = fencelint(arguments);
  EXPECT_EQ(second.status, first.status) << second.out << second.err;
  EXPECT_THAT(second.out, HasSubstr("rewrote 0 calls in 0 files"));
  expectWarnings(second.out);
  return first.out;
}

void Migration::expectVerifiedMigration(Words arguments) const {
  arguments.insert(arguments.begin(), "--verify");
  EXPECT_THAT(expectMigration(arguments), HasSubstr("machine code identical"));
}

void Migration::expectTextsAfter() const {
  for (const auto &[name, text] : textsAfter)
    EXPECT_EQ(read(name), text) << name;
}

void Migration::expectWarnings(llvm::StringRef output) const {
  std::map<std::string, std::string> warnings;
  for (llvm::StringRef line : llvm::split(output, '\n'))
    if (auto [place, message] = line.split(": warning: "); !message.empty())
      warnings[place.rsplit(':').first.str()] += message;
  for (const auto &[line, reason] : reasonsByLine) {
    EXPECT_THAT(warnings[line], HasSubstr(reason)) << line;
    warnings.erase(line);
  }
  EXPECT_THAT(warnings, testing::IsEmpty());
}

} // namespace fencelint::test
