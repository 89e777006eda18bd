#include "test/random/Dress.h"

namespace fencelint::test {
namespace {

std::string arrayOf(const std::string &element) { return element.substr(0, element.find('[')); }

std::string asVolatile(const std::string &element) { return "*(volatile int *)&" + element; }

} // namespace

std::string Dress::newWord() {
  using enum Style;
  constexpr Style likely[] = {Legacy,   Legacy,  Legacy,  Legacy,  Legacy, Volatile,
                              Volatile, Wrapped, Relaxed, Ordered, Default};
  std::string name = arrays.emplace_back("word" + std::to_string(arrays.size()));
  styles[name] = likely[dice.below(std::size(likely))];
  return name;
}

std::string Dress::newData() {
  std::string name = arrays.emplace_back("data" + std::to_string(arrays.size()));
  if (dice.percent(15))
    volatileData.insert(name);
  return name;
}

Dress::Style Dress::styleOf(const std::string &word) {
  Style style = dice.percent(8) ? static_cast<Style>(dice.below(6)) : styles.at(arrayOf(word));
  return isOnHost ? std::max(style, Style::Relaxed) : style;
}

std::string Dress::suffix() {
  if (dice.percent(slips / 4))
    return reach == Reach::System ? "" : "_block";
  return reach == Reach::System                      ? "_system"
         : reach == Reach::Block && dice.percent(30) ? "_block"
                                                     : "";
}

std::string Dress::reference(const std::string &word, Style style) const {
  bool isWide = reach == Reach::System || (style == Style::Default && arrays.size() % 2 == 0);
  return "cuda::atomic_ref<int" + std::string(isWide ? ">(" : ", cuda::thread_scope_device>(") +
         word + ")";
}

std::string Dress::call(const std::string &word, const std::string &legacy,
                        const std::string &member, const std::string &arguments,
                        const std::string &order) {
  Style style = styleOf(word);
  if (style == Style::Wrapped) {
    std::string name = "wrapped" + legacy;
    helpers.insert("__device__ inline int " + name + "(int *word, int value) { return atomic" +
                   legacy + (reach == Reach::System ? "_system" : "") + "(word, value); }");
    return name + "(&" + word + ", " + arguments + ")";
  }
  if (style < Style::Relaxed)
    return "atomic" + legacy + suffix() + "(&" + word + ", " + arguments + ")";
  std::string last = "cuda::memory_order_" + (style == Style::Relaxed ? "relaxed" : order);
  std::string values = member == "load" ? "" : arguments;
  if (style != Style::Default)
    values += (values.empty() ? "" : ", ") + last;
  return reference(word, style) + "." + member + "(" + values + ")";
}

std::string Dress::load(const std::string &word) {
  return dice.percent(slips / 3) && !isOnHost ? word : guess(word);
}

std::string Dress::guess(const std::string &word) {
  if (styleOf(word) == Style::Volatile)
    return asVolatile(word);
  if (styleOf(word) == Style::Legacy && dice.percent(10))
    return "atomicCAS" + suffix() + "(&" + word + ", 0, 0)";
  return call(word, dice.oneOf({"Add", "Add", "Or"}), "load", "0", "acquire");
}

std::string Dress::add(const std::string &word, int amount) {
  return call(word, "Add", "fetch_add", std::to_string(amount), "acq_rel");
}

std::string Dress::exchange(const std::string &word, const std::string &value) {
  return call(word, "Exch", "exchange", value, "acq_rel");
}

std::string Dress::swap(const std::string &word, const std::string &expected,
                        const std::string &value) {
  if (!isOnHost)
    return "atomicCAS" + suffix() + "(&" + word + ", " + expected + ", " + value + ")";
  helpers.insert("__host__ __device__ inline int swapped(int *word, int old, int value) {\n"
                 "  cuda::atomic_ref<int>(*word).compare_exchange_strong(old, value);\n"
                 "  return old;\n}");
  return "swapped(&" + word + ", " + expected + ", " + value + ")";
}

std::string Dress::store(const std::string &word, const std::string &value) {
  if (dice.percent(slips / 3) && !isOnHost)
    return word + " = " + value + ";";
  if (styleOf(word) == Style::Volatile)
    return asVolatile(word) + " = " + value + ";";
  if (styleOf(word) != Style::Wrapped || dice.percent(50))
    return call(word, "Exch", "store", value, "release") + ";";
  helpers.insert("struct Posted {\n  int *word, value;\n  __device__ ~Posted() { atomicExch" +
                 std::string(reach == Reach::System ? "_system" : "") + "(word, value); }\n};");
  return "(void)Posted{&" + word + ", " + value + "};";
}

std::string Dress::read(const std::string &data) {
  return volatileData.contains(arrayOf(data)) ? asVolatile(data) : data;
}

std::string Dress::write(const std::string &data, const std::string &value) {
  return read(data) + " = " + value + ";";
}

std::string Dress::waitWhile(const std::string &condition) {
  if (isOnHost || dice.percent(70))
    return "while (" + condition + ") {}";
  return dice.oneOf(
      {"while (" + condition + ") __nanosleep(20);",
       "for (;;) { if (!(" + condition + ")) break; }",
       "while (" + condition + ") {\n#if __CUDA_ARCH__ >= 700\n__nanosleep(20);\n#endif\n}"});
}

std::string Dress::fence() {
  if (isOnHost)
    return "cuda::atomic_thread_fence(cuda::memory_order_seq_cst);";
  if (dice.percent(slips))
    return dice.oneOf({"", "", "__threadfence_block();"});
  std::string scope = reach == Reach::System ? "system" : "device";
  std::string plain = reach == Reach::System                      ? "__threadfence_system();"
                      : reach == Reach::Block && dice.percent(50) ? "__threadfence_block();"
                                                                  : "__threadfence();";
  switch (dice.below(40)) {
  case 0:
  case 1:
    helpers.insert("__device__ inline void flush() { __threadfence" +
                   std::string(reach == Reach::System ? "_system" : "") + "(); }");
    return "flush();";
  case 2:
    helpers.insert("struct Flushed {\n  __device__ ~Flushed() { __threadfence" +
                   std::string(reach == Reach::System ? "_system" : "") + "(); }\n};");
    return "Flushed();";
  case 3:
    return "cuda::atomic_thread_fence(cuda::memory_order_" + dice.oneOf({"seq_cst", "acq_rel"}) +
           ", cuda::thread_scope_" + scope + ");";
  case 4:
    return "asm volatile(\"fence." + dice.oneOf({"sc", "acq_rel"}) +
           (reach == Reach::System ? ".sys" : ".gpu") + ";\" ::: \"memory\");";
  case 5:
    return plain + " " + dice.oneOf({plain, "__threadfence_block();"});
  case 6:
    return "__threadfence_block(); " + plain;
  default:
    return plain;
  }
}

std::string Dress::barrier() {
  if (dice.percent(slips))
    return "";
  return dice.percent(80) ? "__syncthreads();"
                          : "asm volatile(\"bar.sync 1, 64;\" ::: \"memory\");";
}

} // namespace fencelint::test
