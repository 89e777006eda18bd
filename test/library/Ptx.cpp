#include "test/library/Ptx.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/Support/Regex.h"

namespace fencelint::test {
namespace {

using llvm::StringRef;

std::string kernelName(size_t index) { return "rule" + std::to_string(index); }

std::string kernel(const Rule &rule, const std::string &name) {
  static const llvm::StringMap<std::string> pointers = {
      {"global", "[[maybe_unused]] T *p = objects + threadIdx.x;"},
      {"shared", "__shared__ T cells[32]; T *p = cells + threadIdx.x;"},
      {"generic", "__shared__ T cells[32]; T *p = blockIdx.x ? cells : objects;"}};
  return "namespace of_" + name + " { using T = " + rule.type + ";\n" +
         "extern \"C\" __global__ void " + name + "(T *objects, T a, T b) {\n  " +
         pointers.at(rule.space) + "\n  (void)objects, (void)a, (void)b;\n  " + rule.statement +
         ";\n} }\n";
}

/// Removes from `parts` the one that is among `choices`, and returns it with a leading dot.
std::string take(llvm::SmallVectorImpl<StringRef> &parts, llvm::ArrayRef<StringRef> choices,
                 StringRef otherwise) {
  auto *const found =
      llvm::find_if(parts, [&](StringRef part) { return llvm::is_contained(choices, part); });
  if (found == parts.end())
    return otherwise.str();
  const StringRef part = *found;
  parts.erase(found);
  return "." + part.str();
}

/// PTX leaves out default qualifiers, and takes the others in any order.
std::string spelledOut(StringRef instruction) {
  auto [opcode, qualifiers] = instruction.split('.');
  if (opcode == "membar")
    return "fence.sc." + (qualifiers == "gl" ? "gpu" : qualifiers.str());
  if (opcode == "fence")
    return instruction.str();
  llvm::SmallVector<StringRef> parts;
  qualifiers.split(parts, '.');
  const bool modifies = opcode == "atom" || opcode == "red";
  std::string text = opcode.str();
  text += take(parts, {"volatile", "relaxed", "acquire", "release", "acq_rel"},
               modifies ? ".relaxed" : ".weak");
  text += take(parts, {"cta", "cluster", "gpu", "sys"}, modifies ? ".gpu" : "");
  text += take(parts, {"global", "shared", "local"}, ".generic");
  const std::string vector = take(parts, {"v2", "v4"}, "");
  return text + "." + llvm::join(parts, ".") + vector;
}

/// Each kernel's fences, memory accesses and calls, in the form that Rule describes.
llvm::StringMap<std::string> memoryInstructions(StringRef ptx) {
  llvm::StringMap<std::string> kernels;
  for (const StringRef entry : llvm::drop_begin(llvm::split(ptx, ".entry "))) {
    auto [name, body] = entry.split('(');
    std::string &found = kernels[name];
    llvm::SmallVector<StringRef> words;
    llvm::SplitString(body, words, " \t\n{};");
    for (const StringRef word : words) {
      const StringRef opcode = word.split('.').first;
      if (llvm::is_contained({"ld", "st", "atom", "red", "fence", "membar", "call"}, opcode) &&
          !word.starts_with("ld.param"))
        found += spelledOut(word) + " ";
    }
  }
  return kernels;
}

bool matches(StringRef instructions, StringRef pattern) {
  return llvm::Regex("^(" + llvm::join(llvm::split(pattern, '.'), "\\.") + ")$")
      .match(instructions);
}

} // namespace

std::vector<Scope> scopesOn(int arch) {
  std::vector<Scope> scopes = {{"block", "cta"}, {"device", "gpu"}, {"system", "sys"}};
  if (arch >= 90)
    scopes.push_back({"cluster", "cluster"});
  return scopes;
}

std::vector<Scope> modifyingScopesOn(int arch) {
  std::vector<Scope> scopes = scopesOn(arch);
  std::erase_if(scopes, [&](const Scope &scope) { return arch < 60 && scope.name == "system"; });
  return scopes;
}

// CUDA has no cluster-scope function, and before sm_60 none for a block. The device contains both.
std::string atomScope(const Scope &scope, int arch) {
  return arch < 60 || scope.name == "cluster" ? "gpu" : scope.ptx;
}

std::string access(const std::string &opcode, const std::string &order, const Scope &scope,
                   const std::string &space, int bits, int arch) {
  const std::string qualifiers = arch < 70 ? "volatile" : order + "." + scope.ptx;
  const std::string start = opcode + "." + qualifiers + ".";
  const std::string type = ".[bsuf]" + std::to_string(bits) + " ";
  // Where the compiler does not know the space, there may be a branch for each.
  return space == "generic" ? "(" + start + "(global|shared|generic)" + type + "){1,3}"
                            : start + space + type;
}

void Ptx::expectRules(const std::vector<Rule> &rules, Arguments options) const {
  std::string code = "#include \"" + source("types.h") + "\"\nusing namespace scoped;\n";
  for (const auto &[index, rule] : llvm::enumerate(rules))
    code += kernel(rule, kernelName(index));
  write("kernels.cu", code);

  const bool isClang = GetParam().compiler == Compiler::ClangCuda;
  llvm::append_range(options,
                     isClang ? Arguments{"--cuda-device-only", "-O2", "-S"} : Arguments{"-ptx"});
  llvm::append_range(options, Arguments{"kernels.cu", "-o", "kernels.ptx"});
  ASSERT_TRUE(succeeds(compile(options)));

  const llvm::StringMap<std::string> kernels = memoryInstructions(read("kernels.ptx"));
  ASSERT_EQ(kernels.size(), rules.size());
  for (const auto &[index, rule] : llvm::enumerate(rules)) {
    const std::string &found = kernels.at(kernelName(index));
    EXPECT_TRUE(matches(found, rule.instructions))
        << rule.statement << " on " << rule.space << " " << rule.type << "\n  gives: " << found
        << "\n  wanted: " << rule.instructions;
  }
  EXPECT_TRUE(succeeds(Library::compile(nvccFor(GetParam().arch), {"-cubin", "kernels.ptx"})));
}

} // namespace fencelint::test
