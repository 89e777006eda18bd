#include "rewriter/parse/NvccLeniency.h"

#include "checks/source/Declarations.h"

#include "clang/AST/Attr.h"
#include "clang/Basic/Cuda.h"
#include "clang/Basic/DiagnosticAST.h"
#include "clang/Basic/DiagnosticSema.h"
#include "clang/Basic/ParsedAttrInfo.h"
#include "clang/Frontend/CompilerInstance.h"
#include "clang/Lex/Preprocessor.h"
#include "clang/Sema/ParsedAttr.h"
#include "clang/Sema/Sema.h"

namespace fencelint {
namespace {

using namespace clang;

constexpr const char *adjustAttribute = "fencelint_adjust_declaration";

bool standsForNvcc(Preprocessor &preprocessor) { return preprocessor.isMacroDefined("__NVCC__"); }

/// What a declaration itself says of where a function runs.
struct ExecutionSpace {
  bool host;
  bool device;

  explicit ExecutionSpace(const FunctionDecl &function)
      : host(isWritten<CUDAHostAttr>(function)), device(isWritten<CUDADeviceAttr>(function)) {}

  bool isBoth() const { return host && device; }
  bool isUnstated() const { return !host && !device; }

private:
  template <class Attribute> static bool isWritten(const FunctionDecl &function) {
    return function.hasAttr<Attribute>() && !function.getAttr<Attribute>()->isImplicit();
  }
};

/// Clang overloads a function by where it runs, while nvcc has one function that runs wherever any
/// of its declarations says. Code that is written for Clang does define a pair of overloads, so
/// two declarations are joined only if Clang would refuse them, or would part one of the project's
/// from its body.
bool nvccJoins(FunctionDecl &earlier, FunctionDecl &later, Sema &sema) {
  ExecutionSpace first(earlier);
  ExecutionSpace second(later);
  bool clash = first.isBoth() != second.isBoth();
  bool leftOut = first.device != second.device && (first.isUnstated() || second.isUnstated());
  return (clash || (leftOut && !earlier.isDefined())) && !earlier.hasAttr<CUDAGlobalAttr>() &&
         !later.hasAttr<CUDAGlobalAttr>() &&
         (clash || !sema.getSourceManager().isInSystemHeader(earlier.getLocation())) &&
         !sema.IsOverload(&later, &earlier, /*UseMemberUsingDeclRules=*/false,
                          /*ConsiderCudaAttrs=*/false);
}

void runOnBothSides(FunctionDecl &function) {
  for (FunctionDecl *declaration : function.redecls()) {
    declaration->dropAttrs<CUDAHostAttr, CUDADeviceAttr>();
    declaration->addAttr(CUDAHostAttr::Create(function.getASTContext()));
    declaration->addAttr(CUDADeviceAttr::Create(function.getASTContext()));
  }
}

/// nvcc only warns of a function that is `static` in a later declaration and not in the first.
bool becomesStatic(FunctionDecl &earlier, FunctionDecl &later, Sema &sema) {
  return later.getStorageClass() == SC_Static && !isa<CXXMethodDecl>(later) &&
         earlier.getCanonicalDecl()->getStorageClass() != SC_Static &&
         !sema.IsOverload(&later, &earlier, /*UseMemberUsingDeclRules=*/false);
}

/// nvcc skips the constructor of a `__shared__` object, such as a `cuda::barrier`. Clang refuses
/// it, and drops every expression that names it, but can allow one on a `__device__` object.
void allowConstructor(VarDecl &variable) {
  const CXXRecordDecl *record =
      variable.getType()->getBaseElementTypeUnsafe()->getAsCXXRecordDecl();
  if (!variable.hasAttr<CUDASharedAttr>() || variable.hasExternalStorage() ||
      !(record || variable.getType()->isDependentType()))
    return;
  ASTContext &ast = variable.getASTContext();
  variable.dropAttr<CUDASharedAttr>();
  variable.addAttr(CUDADeviceAttr::Create(ast));
  variable.addAttr(AnnotateAttr::Create(ast, source::sharedAnnotation, nullptr, 0));
  if (variable.isLocalVarDecl())
    variable.setStorageClass(SC_Static);
}

/// An attribute, because nothing else sees a declaration before Clang looks for its earlier ones.
class AdjustDeclaration : public ParsedAttrInfo {
public:
  AdjustDeclaration() {
    static constexpr Spelling spellings[] = {{ParsedAttr::AS_GNU, adjustAttribute}};
    Spellings = spellings;
  }

  bool diagAppertainsToDecl(Sema &, const ParsedAttr &, const Decl *) const override {
    return true;
  }

  AttrHandling handleDeclAttribute(Sema &sema, Decl *declaration,
                                   const ParsedAttr &) const override {
    if (auto *variable = dyn_cast<VarDecl>(declaration))
      allowConstructor(*variable);
    auto *later = dyn_cast<FunctionDecl>(declaration);
    if (!later || later->getDeclContext()->isFunctionOrMethod() ||
        !standsForNvcc(sema.getPreprocessor()))
      return AttributeApplied;
    for (NamedDecl *found :
         later->getDeclContext()->getRedeclContext()->lookup(later->getDeclName())) {
      FunctionDecl *earlier = found->getAsFunction();
      if (!earlier)
        continue;
      if (nvccJoins(*earlier, *later, sema)) {
        runOnBothSides(*earlier);
        runOnBothSides(*later);
      }
      if (becomesStatic(*earlier, *later, sema))
        later->setStorageClass(SC_None);
    }
    return AttributeApplied;
  }
};

const ParsedAttrInfoRegistry::Add<AdjustDeclaration> registration(adjustAttribute, "");

class NvccReading : public PPCallbacks {
public:
  explicit NvccReading(CompilerInstance &compiler)
      : compiler(compiler), preprocessor(compiler.getPreprocessor()) {}

  /// The first file is entered after Sema is made, and before anything is declared.
  void LexedFileChanged(FileID, LexedFileChangeReason, SrcMgr::CharacteristicKind, FileID,
                        SourceLocation) override {
    if (std::exchange(hasStarted, true) || !compiler.hasSema())
      return;
    IdentifierInfo *name = preprocessor.getIdentifierInfo(adjustAttribute);
    ParsedAttr *attribute = attributes.create(name, {}, {}, nullptr, 0, ParsedAttr::Form::GNU());
    attribute->setIsPragmaClangAttribute();
    compiler.getSema().PragmaAttributeStack.push_back(
        {{},
         name,
         {{{},
           attribute,
           {attr::SubjectMatchRule_function, attr::SubjectMatchRule_variable},
           /*IsUsed=*/true}}});
  }

  /// nvcc compiles the preprocessor's output, in which an expansion to `#pragma` is a pragma again.
  /// None of those bears on ordering, so the macro is made to expand to nothing.
  void MacroDefined(const Token &name, const MacroDirective *directive) override {
    const MacroInfo &macro = *directive->getMacroInfo();
    ArrayRef<Token> body = macro.tokens();
    if (macro.isFunctionLike() || body.size() < 2 || body[0].isNot(tok::hash) ||
        !body[1].is(tok::identifier) || body[1].getIdentifierInfo()->getName() != "pragma" ||
        !standsForNvcc(preprocessor))
      return;
    MacroInfo *empty = preprocessor.AllocateMacroInfo(macro.getDefinitionLoc());
    empty->setDefinitionEndLoc(macro.getDefinitionEndLoc());
    preprocessor.appendDefMacroDirective(name.getIdentifierInfo(), empty);
  }

  /// What follows such a macro on its line belongs to the pragma.
  void MacroExpands(const Token &name, const MacroDefinition &definition, SourceRange,
                    const MacroArgs *) override {
    const MacroInfo &macro = *definition.getMacroInfo();
    bool wasEmptied = macro.isObjectLike() && !macro.isBuiltinMacro() && macro.tokens_empty() &&
                      macro.getDefinitionEndLoc() != macro.getDefinitionLoc();
    auto *lexer = static_cast<Lexer *>(preprocessor.getCurrentLexer());
    if (!wasEmptied || !lexer || !name.getLocation().isFileID())
      return;
    StringRef text = lexer->getBuffer();
    Lexer ahead({}, preprocessor.getLangOpts(), text.begin(), lexer->getBufferLocation(),
                text.end());
    ahead.seek(lexer->getCurrentBufferOffset(), /*IsAtStartOfLine=*/false);
    for (Token token;
         ahead.LexFromRawLexer(token), token.isNot(tok::eof) && !token.isAtStartOfLine();)
      lexer->seek(ahead.getCurrentBufferOffset(), /*IsAtStartOfLine=*/false);
  }

private:
  CompilerInstance &compiler;
  Preprocessor &preprocessor;
  AttributeFactory factory;
  AttributePool attributes{factory};
  bool hasStarted = false;
};

} // namespace

bool nvccOnlyWarns(const Diagnostic &diagnostic) {
  constexpr unsigned callerArgument = 3;
  switch (diagnostic.getID()) {
  case diag::err_shared_var_init:                        // A `__shared__ cuda::barrier`, say.
  case diag::err_asm_invalid_escape:                     // `%laneid` for `%%laneid`.
  case diag::err_cuda_nonstatic_constdev:                // `__device__ __shared__` in a function.
  case diag::err_typecheck_invalid_restrict_not_pointer: // `__restrict__ T *p`
    return true;
  case diag::err_ref_bad_target: // As when a kernel uses Thrust's algorithms.
    return static_cast<CUDAFunctionTarget>(diagnostic.getRawArg(callerArgument)) ==
           CUDAFunctionTarget::HostDevice;
  case diag::err_pragma_attribute_no_pop_eof: // Only ours has no place.
    return diagnostic.getLocation().isInvalid();
  default:
    return false;
  }
}

void readAsNvccDoes(CompilerInstance &compiler) {
  // The errors that are let pass would count towards the limit.
  compiler.getDiagnostics().setErrorLimit(0);
  if (!compiler.getLangOpts().CUDA)
    return;
  compiler.getLangOpts().GPUAllowDeviceInit = true;
  compiler.getPreprocessor().addPPCallbacks(std::make_unique<NvccReading>(compiler));
}

} // namespace fencelint
