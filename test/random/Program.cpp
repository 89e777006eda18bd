#include "test/random/Program.h"

#include "test/random/Protocols.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

namespace fencelint::test {
namespace {

using std::string;

/// Who the parties are. The last three differ from `Kernels` only in the last party.
enum class Layout { Blocks, Teams, Warps, Rows, Kernels, OtherFile, Host, SecondGpu };
enum class Storage { Variables, Parameters, Shared, SharedInOneBuild };

class Author {
public:
  explicit Author(unsigned seed)
      : dice(seed), layout(drawLayout()), storage(drawStorage()), isSloppy(dice.percent(30)),
        dress(dice,
              layout >= Layout::Host       ? Dress::Reach::System
              : storage == Storage::Shared ? Dress::Reach::Block
                                           : Dress::Reach::Device,
              isSloppy ? 20 : 0) {
    program.seed = seed;
  }

  Program write() {
    phases.push_back(
        drawProtocol(dice, dress, layout == Layout::Teams || layout >= Layout::OtherFile ? 2 : 0));
    parties = phases.front().parties;
    // A repair answers for its own protocol, and the oracle cannot tell whose a race is.
    if (parties == 2 && dice.percent(25) && !isSloppy)
      phases.push_back(drawProtocol(dice, dress, parties));
    else
      repeats = parties == 2 && phases.front().canRepeat && dice.percent(40);
    if (dice.percent(35) && !isSloppy)
      extraWord = dress.newWord();
    for (const Protocol &phase : phases)
      program.protocols += (program.protocols.empty() ? "" : " + ") + phase.name;

    std::vector<string> bodies;
    for (unsigned party = 0; party < (layout >= Layout::Kernels ? parties : 1); ++party) {
      dress.isOnHost = layout == Layout::Host && party == 1;
      if (layout == Layout::OtherFile && party == 1)
        dress.stopSlipping();
      bodies.push_back(layout >= Layout::Kernels ? bodyOf(party) : commonBody());
    }
    string functions;
    for (auto [index, body] : llvm::enumerate(bodies))
      (layout == Layout::OtherFile && index == 1 ? program.unseen : functions) +=
          function(index, body);
    if (layout == Layout::Host)
      program.unseen = llvm::formatv("__global__ void kernel1({0}) {{ onHost({1}); }\n",
                                     parameters(), arguments());
    program.text = preamble(functions) + functions + launcher();
    cast();
    return program;
  }

private:
  Layout drawLayout() {
    using enum Layout;
    constexpr Layout likely[] = {Blocks,  Blocks,  Blocks,    Blocks, Blocks,
                                 Teams,   Teams,   Teams,     Warps,  Rows,
                                 Kernels, Kernels, OtherFile, Host,   SecondGpu};
    return likely[dice.below(std::size(likely))];
  }

  Storage drawStorage() {
    if ((layout == Layout::Warps || layout == Layout::Rows) && dice.percent(70))
      return dice.percent(85) ? Storage::Shared : Storage::SharedInOneBuild;
    return layout >= Layout::OtherFile || dice.percent(60) ? Storage::Parameters
                                                           : Storage::Variables;
  }

  /// Accesses to one more word, which may come to rest on the protocol's fences.
  void addExtras(Statements &statements) {
    if (extraWord.empty())
      return;
    size_t first = dice.below(statements.size());
    size_t second = first + 1 + dice.below(statements.size() - first);
    auto inSomeBuilds = [&](const string &text) {
      return dice.percent(85) || dress.isOnHost
                 ? text
                 : dice.oneOf(
                       {"if (VARIANT) { " + text + " }", "\n#if VARIANT\n" + text + "\n#endif\n"});
    };
    string other = extraWord + "[me == 0]";
    unsigned choice = dice.below(6);
    string later = choice < 3    ? see(dress.load(other))
                   : choice == 3 ? dress.store(other, "2")
                   : choice == 4 ? see(dress.add(other, 1))
                                 : dress.add(other, 1) + ";";
    auto insert = [&](size_t index, const string &text) {
      statements.insert(statements.begin() + static_cast<ptrdiff_t>(index),
                        {Statement::Kind::Signal, inSomeBuilds(text)});
    };
    insert(second, later);
    insert(first, dress.store(extraWord + "[me]", "1"));
  }

  /// In a team one thread signals and another works, with a barrier wherever they take turns.
  string render(Statements statements) {
    addExtras(statements);
    std::vector<string> runners;
    for (const Statement &statement : statements)
      runners.push_back(statement.kind == Statement::Kind::Data ? "32"
                        : statement.kind == Statement::Kind::Signal
                            ? "0"
                            : dice.oneOf({"0", "0", "0", "0", "32", ""}));
    string text;
    for (auto [index, statement] : llvm::enumerate(statements)) {
      if (layout == Layout::Teams && index > 0 && runners[index] != runners[index - 1] &&
          !(runners[index].empty() && runners[index - 1] == "32"))
        text += "  " + dress.barrier() + "\n";
      text +=
          layout != Layout::Teams || runners[index].empty()
              ? "  " + statement.text + "\n"
              : "  if (threadIdx.x == " + runners[index] + ") {\n    " + statement.text + "\n  }\n";
    }
    return text;
  }

  string repeated(const string &body) {
    if (!repeats)
      return body;
    return "  for (int round = 0; round < 2 + key; ++round) {\n" + body +
           (layout == Layout::Teams && dice.percent(50) ? dress.barrier() : "") + "  }\n";
  }

  string bodyOf(unsigned party) {
    string body;
    for (const Protocol &phase : phases)
      body += render(phase.statementsOf(party));
    return repeated(body);
  }

  string commonBody() {
    string body;
    for (const Protocol &phase : phases) {
      if (phase.isSymmetric) {
        body += render(phase.statementsOf(0));
        continue;
      }
      for (unsigned party = 0; party < parties; ++party)
        body += llvm::formatv("  {0}if (me == {1}) {{\n{2}  }\n", party > 0 ? "else " : "", party,
                              render(phase.statementsOf(party)));
    }
    return repeated(body);
  }

  std::vector<string> buffers() const {
    std::vector<string> names{"in", "out"};
    for (const string &array : dress.arrays)
      if (storage == Storage::Parameters || storage == Storage::SharedInOneBuild)
        names.push_back(storage == Storage::Parameters ? array : "global_" + array);
    return names;
  }

  string parameters() const { return "int *" + llvm::join(buffers(), ", int *"); }
  string arguments() const { return llvm::join(buffers(), ", "); }

  string sharedArrays(llvm::StringRef body) const {
    string text;
    for (const string &array : dress.arrays)
      if (body.contains(array + "["))
        text += storage == Storage::Shared
                    ? llvm::formatv("  __shared__ int {0}[4];\n", array).str()
                    : llvm::formatv("  __shared__ int own_{0}[4];\n  int *{0} = VARIANT ? "
                                    "global_{0} : own_{0};\n",
                                    array)
                          .str();
    return text;
  }

  string function(size_t index, const string &body) const {
    bool isHosts = layout == Layout::Host && index == 1;
    string text = isHosts ? "__host__ __device__ void onHost("
                          : llvm::formatv("__global__ void kernel{0}(", index).str();
    text += parameters() + ") {\n" + (storage >= Storage::Shared ? sharedArrays(body) : "");
    string me = layout == Layout::Warps  ? "threadIdx.x / 32"
                : layout == Layout::Rows ? "threadIdx.y"
                                         : "blockIdx.x";
    if (storage == Storage::SharedInOneBuild)
      me += " + blockIdx.x";
    if (layout >= Layout::Kernels)
      me = std::to_string(index) + (isHosts ? "" : " + " + me);
    if (layout != Layout::Teams && !isHosts)
      text += layout == Layout::Warps ? "  if (threadIdx.x % 32 != 0) return;\n"
                                      : "  if (threadIdx.x != 0) return;\n";
    text += "  const int me = " + me + ", key = *in;\n  int own = 0, seen = 1;\n" + body;
    return text + (layout == Layout::Teams ? "  out[me * 64 + threadIdx.x] = seen;\n}\n"
                                           : "  out[me] = seen;\n}\n");
  }

  string preamble(llvm::StringRef functions) const {
    string text =
        functions.contains("VARIANT") || llvm::StringRef(program.unseen).contains("VARIANT")
            ? "#ifndef VARIANT\n#define VARIANT 0\n#endif\n"
            : "";
    if (storage == Storage::Variables)
      text += "__device__ int " + llvm::join(dress.arrays, "[4], ") + "[4];\n";
    for (const string &helper : dress.helpers)
      text += helper + "\n";
    return text;
  }

  string launcher() {
    if (storage == Storage::SharedInOneBuild || (layout < Layout::Host && dice.percent(50)))
      return "";
    string shape = layout == Layout::Warps     ? llvm::formatv("1, {0}", 32 * parties).str()
                   : layout == Layout::Rows    ? llvm::formatv("1, dim3(32, {0})", parties).str()
                   : layout >= Layout::Kernels ? "1, 32"
                                               : llvm::formatv("{0}, 64", parties).str();
    string text = "void run(" + parameters() + ", cudaStream_t *streams) {\n";
    unsigned kernels = layout == Layout::Kernels || layout == Layout::SecondGpu ? parties : 1;
    for (unsigned kernel = 0; kernel < kernels; ++kernel) {
      if (layout == Layout::SecondGpu)
        text += llvm::formatv("  cudaSetDevice({0});\n", kernel);
      text += llvm::formatv(
          "  kernel{0}<<<{1}{2}>>>({3});\n", kernel, shape,
          layout == Layout::Kernels ? llvm::formatv(", 0, streams[{0}]", kernel).str() : "",
          arguments());
    }
    return text + (layout == Layout::Host ? "  onHost(" + arguments() + ");\n}\n" : "}\n");
  }

  void cast() {
    for (unsigned party = 0; party < parties; ++party) {
      oracle::Placement place{.block = party, .blocks = parties, .threads = {64, 1}};
      if (layout == Layout::Warps)
        place = {.thread = {int64_t{32} * party, 0}, .threads = {int64_t{32} * parties, 1}};
      else if (layout == Layout::Rows)
        place = {.thread = {0, party}, .threads = {32, parties}};
      else if (layout >= Layout::Kernels)
        place = {.gpu = layout >= Layout::Host ? party : 0, .grid = party, .threads = {32, 1}};
      program.actors.push_back({"kernel" + std::to_string(place.grid), place});
      // The build that has its words in global memory is launched with a block for each party.
      program.actorsOfVariant.push_back(
          storage == Storage::SharedInOneBuild
              ? Actor{"kernel0", {.block = party, .blocks = parties, .threads = {32, 1}}}
              : program.actors.back());
      place.thread[0] = 32;
      if (layout == Layout::Teams)
        program.actorsOfVariant.push_back(program.actors.emplace_back(Actor{"kernel0", place}));
    }
  }

  Dice dice;
  Layout layout;
  Storage storage;
  bool isSloppy;
  Dress dress;
  std::vector<Protocol> phases;
  unsigned parties = 0;
  bool repeats = false;
  string extraWord;
  Program program;
};

} // namespace

Program drawProgram(unsigned seed) { return Author(seed).write(); }

} // namespace fencelint::test
