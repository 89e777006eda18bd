// Lowers objects and their addresses. A thread's own live in its state; all else is an event.

#include "checks/lower/Interpreter.h"

#include "checks/ir/Dependence.h"
#include "checks/source/Declarations.h"

#include "clang/AST/Attr.h"
#include "clang/AST/RecordLayout.h"
#include "llvm/Support/SaveAndRestore.h"

namespace fencelint::lower {
namespace {

using namespace clang;

Symbol::Kind kindOf(const VarDecl &variable) {
  if (source::isShared(variable))
    return Symbol::Kind::Shared;
  if (variable.getType().isConstQualified() && !variable.getType().isVolatileQualified())
    return Symbol::Kind::Constant;
  if (variable.hasAttr<CUDAConstantAttr>())
    return Symbol::Kind::Constant;
  // Clang drops `__managed__` in CUDA, so the prelude turns it into an annotation.
  const auto *note = variable.getAttr<AnnotateAttr>();
  return note && note->getAnnotation() == "managed" ? Symbol::Kind::Managed : Symbol::Kind::Global;
}

Event plainAccess(TermId address, QualType type, int64_t size) {
  bool isVolatile = !type.isNull() && type.isVolatileQualified();
  return {.mode = isVolatile ? AccessMode::Volatile : AccessMode::Plain,
          .size = static_cast<unsigned>(size),
          .address = address};
}

bool hasLayout(const RecordDecl &record) {
  return record.getDefinition() && !record.getDefinition()->isInvalidDecl() &&
         !record.isDependentType();
}

/// Null for a field that is no bit-field.
const FieldDecl *firstOfRun(const FieldDecl &field) {
  const FieldDecl *first = nullptr;
  if (field.isBitField())
    for (const FieldDecl *member : field.getParent()->fields()) {
      if (!member->isBitField() || member->isZeroLengthBitField())
        first = nullptr;
      else if (!first)
        first = member;
      if (member == &field)
        break;
    }
  return first;
}

} // namespace

IntType Interpreter::intType(QualType type) const {
  if (type.isNull() || !type->isScalarType() || type->isIncompleteType())
    return {};
  return {static_cast<uint8_t>(std::min<uint64_t>(ast.getTypeSize(type), 128)),
          type->isSignedIntegerOrEnumerationType() || type->isRealFloatingType()};
}

int64_t Interpreter::sizeOf(QualType type) const {
  if (type.isNull() || type->isIncompleteType() || type->isDependentType() ||
      type->isFunctionType() || type->isPlaceholderType() || !type->isConstantSizeType())
    return 0;
  return ast.getTypeSizeInChars(type).getQuantity();
}

int64_t Interpreter::number(const void *identity) {
  return numbers.try_emplace(identity, numbers.size()).first->second;
}

int64_t Interpreter::numberOf(const FieldDecl &field) {
  if (auto known = fields.find(&field); known != fields.end())
    return known->second;
  const FieldDecl *first = firstOfRun(field);
  uint64_t bits = hasLayout(*field.getParent()) ? ast.getFieldOffset(first ? first : &field) : 0;
  graph.fields.push_back(
      {.name = field.getNameAsString(),
       .record = field.getParent(),
       .offset = static_cast<int64_t>(bits / 8),
       .firstOfRun = first && first != &field ? std::optional(numberOf(*first)) : std::nullopt,
       .isInUnion = field.getParent()->isUnion(),
       .isScalar = field.getType()->isScalarType(),
       .isImported = importedInto.contains(&field)});
  return fields[&field] = static_cast<int64_t>(graph.fields.size()) - 1;
}

std::optional<int64_t> Interpreter::numberOf(const CXXRecordDecl &derived, QualType base) {
  const CXXRecordDecl *part = base->getAsCXXRecordDecl();
  if (!part || !hasLayout(derived))
    return std::nullopt;
  for (const CXXBaseSpecifier &specifier : derived.bases()) {
    if (specifier.isVirtual() || !ast.hasSameUnqualifiedType(specifier.getType(), base))
      continue;
    int64_t offset = ast.getASTRecordLayout(&derived).getBaseClassOffset(part).getQuantity();
    if (offset == 0 && &specifier == derived.bases_begin())
      return std::nullopt;
    auto [entry, isNew] = fields.try_emplace(&specifier, graph.fields.size());
    if (isNew)
      graph.fields.push_back(
          {.name = part->getNameAsString(), .record = &derived, .offset = offset, .isBase = true});
    return entry->second;
  }
  return std::nullopt;
}

// A function is never inlined into itself, so its declaration can stand for a variable.
TermId Interpreter::newObject(const void *identity, TermId value) {
  int64_t object = number(identity);
  frame().objects.push_back(object);
  state.write({object}, value, terms);
  return terms.make(Op::Local, object);
}

TermId Interpreter::symbolFor(const ValueDecl &declaration, Op op, Symbol::Kind kind) {
  auto [entry, isNew] = symbols.try_emplace(&declaration, graph.symbols.size());
  if (isNew)
    graph.symbols.push_back(
        {kind, isa<FunctionDecl>(declaration) ? "this" : declaration.getNameAsString(),
         declaration.getType().isRestrictQualified(),
         declaration.getType()->isReferenceType() || isa<FunctionDecl>(declaration),
         ast.getLangOpts().GPURelocatableDeviceCode && declaration.isExternallyVisible(),
         importedInto.contains(&declaration)});
  return terms.make(op, entry->second);
}

TermId Interpreter::addressOf(const VarDecl &variable) {
  bool isShared = source::isShared(variable);
  // All `extern __shared__` arrays start at one address.
  if (isShared && variable.hasExternalStorage()) {
    dynamicShared = dynamicShared ? dynamicShared : &variable;
    return symbolFor(*dynamicShared, Op::Variable, Symbol::Kind::Shared);
  }
  if (isShared || variable.hasGlobalStorage())
    return symbolFor(*variable.getCanonicalDecl(), Op::Variable, kindOf(variable));
  int64_t object = number(&variable);
  // A lambda that outlived its maker, as one passed to a kernel does, has captured the unknown.
  if (!state.holds(object))
    state.write({object}, symbolFor(variable, Op::Parameter, Symbol::Kind::Parameter), terms);
  return variable.getType()->isReferenceType() ? state.read({object}, terms)
                                               : terms.make(Op::Local, object);
}

// The members of a thread's own union share one cell.
TermId Interpreter::memberOf(TermId address, const FieldDecl &field) {
  return field.getParent()->isUnion() && cellAt(address)
             ? address
             : terms.make(Op::Member, numberOf(field), address);
}

TermId Interpreter::baseOf(TermId address, const CXXRecordDecl &derived, QualType base) {
  std::optional<int64_t> field = numberOf(derived, base);
  return field ? terms.make(Op::Member, *field, address) : address;
}

TermId Interpreter::derivedOf(TermId address, const CXXRecordDecl &derived, QualType base) {
  std::optional<int64_t> field = numberOf(derived, base);
  if (!field)
    return address;
  if (terms[address].op == Op::Member && terms[address].value == *field)
    return terms[address].a;
  return terms.apply(Op::Offset, address, terms.constant(-graph.fields[*field].offset));
}

TermId Interpreter::rootOf(TermId address) const {
  while (terms[address].op == Op::Member || terms[address].op == Op::Offset ||
         terms[address].op == Op::LoopValue)
    address = terms[address].a;
  return address;
}

std::optional<Cell> Interpreter::cellAt(TermId address) {
  TermId root = terms.mentionsLocal(address) ? rootOf(address) : 0;
  if (terms[root].op != Op::Local)
    return std::nullopt;
  Cell cell;
  bool moves = false;
  for (; address != root; address = terms[address].a) {
    Term step = terms[address];
    std::optional<int64_t> offset = terms.constantOf(step.b);
    if (step.op == Op::Member)
      cell.push_back(step.value);
    else if (step.op == Op::Offset && !(moves && !cell.empty() && cell.back() < 0))
      cell.push_back(offset >= 0 && !moves ? elementField(*offset) : anyElement);
    else if (!cell.empty() && cell.back() < 0)
      cell.back() = anyElement;
    moves = step.op == Op::LoopValue;
  }
  cell.push_back(terms[root].value);
  std::ranges::reverse(cell);
  return cell;
}

void Interpreter::clobber(ArrayRef<TermId> values, TermId stored) {
  if (llvm::none_of(values, [&](TermId value) { return terms.mentionsLocal(value); }))
    return;
  walk(terms, values, [&](TermId part, TermStack &more) {
    std::optional<Cell> cell = spend(1) ? cellAt(part) : std::nullopt;
    if (!cell)
      return terms.mentionsLocal(part);
    // From one element, a pointer reaches the others.
    cell->erase(llvm::find_if(*cell, [](int64_t field) { return field < 0; }), cell->end());
    if (TermId held = state.read(*cell, terms)) {
      more.push_back(held);
      state.write(*cell, stored ? combine(this, {terms.unknown(), stored}) : 0, terms);
    }
    return false;
  });
}

TermId Interpreter::load(TermId address, QualType type, const Stmt *syntax) {
  llvm::SaveAndRestore deeper(nesting, nesting + 1);
  Term pointer = terms[address];
  if (pointer.op == Op::Select && terms.mentionsLocal(address) && spend(1)) {
    TermId first = load(pointer.b, type, syntax);
    return either(pointer.a, first, load(pointer.c, type, syntax), terms);
  }
  std::optional<Cell> cell = cellAt(address);
  if (!cell) {
    Event event = plainAccess(address, type, sizeOf(type));
    event.reads = true;
    return emitAccess(std::move(event), syntax);
  }
  if (pointer.op == Op::Member && llvm::is_contained(*cell, anyElement))
    return terms.field(load(pointer.a, {}, syntax), pointer.value);
  if (cell->back() == anyElement) {
    TermId array = address;
    while (terms[array].op == Op::Offset || terms[array].op == Op::LoopValue)
      array = terms[array].a;
    if (array != address)
      return terms.apply(Op::Element, load(array, {}, syntax),
                         pointer.op == Op::Offset && pointer.a == array ? pointer.b
                                                                        : terms.unknown());
  }
  TermId value = state.read(*cell, terms);
  return value ? value : terms.unknown();
}

void Interpreter::store(TermId address, TermId value, QualType type, const Stmt *syntax) {
  if (std::optional<Cell> cell = cellAt(address)) {
    // The cell does not keep its index, and what that depends on would look unused.
    if (state.isLive() && llvm::is_contained(*cell, anyElement))
      emit({.value = address}, nullptr);
    return state.write(*cell, value, terms);
  }
  llvm::SaveAndRestore deeper(nesting, nesting + 1);
  Term pointer = terms[address];
  if (pointer.op == Op::Select && terms.mentionsLocal(address) && spend(1)) {
    ThreadState other = branch(pointer.a);
    store(pointer.b, value, type, syntax);
    std::swap(state, other);
    store(pointer.c, value, type, syntax);
    return state.merge(std::move(other), terms);
  }
  Event event = plainAccess(address, type, sizeOf(type));
  event.writes = true;
  event.value = value;
  emitAccess(std::move(event), syntax);
}

} // namespace fencelint::lower
