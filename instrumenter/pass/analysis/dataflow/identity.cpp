// Traces a pointer back to the variables and fields that it is computed from.
#include "instrumenter/pass/analysis/dataflow/identity.h"

#include "instrumenter/pass/analysis/arrays/place.h"
#include "instrumenter/pass/analysis/calls/accessor.h"
#include "instrumenter/pass/source/spelling.h"

#include <clang/Basic/SourceManager.h>
#include <llvm/ADT/StringExtras.h>

using namespace clang;

namespace parlance {
namespace {

constexpr int maxSteps = 200;

bool isInside(const Stmt *inner, const Stmt *outer, const VarDecl *anyDeclaration) {
  return anyDeclaration->getASTContext().getSourceManager().isPointWithin(
      inner->getBeginLoc(), outer->getBeginLoc(), outer->getEndLoc());
}

bool isReference(const VarDecl *variable) {
  return variable && variable->getType()->isReferenceType();
}

class Tracer {
public:
  Tracer(const Effects &effects, const Locals &locals, const Stmt *loop)
      : effects(effects), locals(locals), loop(loop) {}

  // The array that a pointer, an iterator or a container leads to.
  bool pointee(const Expr *pointer, const AccessorCall *frame) {
    if (++steps > maxSteps) return false;
    const Expr *node = bare(pointer);
    if (isArray(node->getType())) return around(node, frame);
    if (isa<CXXThisExpr>(node)) return self(frame, &Tracer::pointee, &Tracer::around);
    if (const Expr *object = addressedBy(node)) return around(object, frame);
    if (const auto *step = dyn_cast<UnaryOperator>(node); step && step->isIncrementDecrementOp())
      return pointee(step->getSubExpr(), frame);
    if (const auto *binary = dyn_cast<BinaryOperator>(node)) {
      bool right = binary->isCommaOp() || binary->getOpcode() == BO_Assign ||
                   !binary->getLHS()->getType()->isPointerType();
      return binary->getType()->isPointerType() &&
             pointee(right ? binary->getRHS() : binary->getLHS(), frame);
    }
    if (auto call = Invocation::of(node); call && !yieldsElement(*call)) {
      if (const Expr *operand = pointsInto(*call)) return container(operand, frame);
      return lookInto(*call, frame, &Tracer::pointee);
    }
    if (const Expr *argument = argumentFor(node, frame)) return pointee(argument, frame->caller);
    const VarDecl *variable = variableOf(node);
    if (!frame && !isReference(variable)) noteInput(variable, Identity::Input::Pointee);
    if (variable && isReassigned(variable)) return traceStores(variable, frame);
    if (variable && steps == 1 && !locals.isExposed(variable)) identity.pointer = variable;
    return node->isGLValue() && load(node, frame, identity.bases);
  }

  // The array that an lvalue lies in.
  bool around(const Expr *lvalue, const AccessorCall *frame) {
    if (++steps > maxSteps) return false;
    const Expr *node = bare(lvalue);
    if (const Expr *argument = argumentFor(node, frame)) return around(argument, frame->caller);
    if (const VarDecl *variable = variableOf(node)) {
      if (variable->getType()->isReferenceType() && isReassigned(variable))
        return variable->getInit() && around(variable->getInit(), frame);
      if (!frame && isReference(variable)) noteInput(variable, Identity::Input::Around);
      return name("&", variable, frame);
    }
    if (auto call = Invocation::of(node))
      return yieldsElement(*call) ? container(call->object, frame)
                                  : lookInto(*call, frame, &Tracer::around);
    std::optional<Place> place = Place::of(node);
    if (place && place->source && place->source != node)
      return source(place->source, frame) &&
             (place->memberArray.empty() || note(place->memberArray));
    // Arrays in one variable are told apart by their members.
    if (place && place->declared) return note(place->member) && around(place->declared, frame);
    return address(node, frame);
  }

  bool source(const Expr *expression, const AccessorCall *frame) {
    return expression->isGLValue() ? around(expression, frame) : pointee(expression, frame);
  }

  bool input(const Invocation &call, Identity::Input wanted) {
    AccessorCall frame{&call, nullptr};
    if (wanted.index == objectInput)
      return wanted.use == Identity::Input::Pointee
                 ? self(&frame, &Tracer::pointee, &Tracer::around)
                 : self(&frame, &Tracer::value, &Tracer::address);
    constexpr Trace traces[] = {&Tracer::pointee, &Tracer::around, &Tracer::address,
                                &Tracer::value};
    return (this->*traces[wanted.use])(call.arguments[wanted.index], nullptr);
  }

  Identity identity;

private:
  using Trace = bool (Tracer::*)(const Expr *, const AccessorCall *);

  void noteInput(const VarDecl *variable, Identity::Input::Use use) {
    if (const auto *parameter = dyn_cast_or_null<ParmVarDecl>(variable))
      identity.inputs.push_back({int(parameter->getFunctionScopeIndex()), use});
  }

  bool note(const std::string &text) {
    identity.key += text + " ";
    return true;
  }

  bool note(const char *kind, const void *declaration) {
    return note(kind + llvm::utohexstr(reinterpret_cast<uintptr_t>(declaration)));
  }

  bool name(const char *kind, const VarDecl *variable, const AccessorCall *frame) {
    if (frame && variable->hasLocalStorage()) return false;
    if (variable->hasLocalStorage()) identity.bases.push_back(variable);
    return note(kind, variable);
  }

  // The object of a library call, which `->` reaches through a pointer.
  bool container(const Expr *object, const AccessorCall *frame) {
    if (!object->getType()->isPointerType()) return pointee(object, frame);
    identity.readsMemory = true;
    identity.bases.push_back(cellOfType(object->getType()->getPointeeType()));
    return note("*") && value(object, frame);
  }

  bool self(const AccessorCall *frame, Trace ofPointer, Trace ofObject) {
    if (!frame) {
      identity.inputs.push_back({objectInput, ofPointer == &Tracer::pointee
                                                  ? Identity::Input::Pointee
                                                  : Identity::Input::Value});
      return note("this");
    }
    const Expr *object = frame->call->object;
    return object && (this->*(object->getType()->isPointerType() ? ofPointer : ofObject))(
                         object, frame->caller);
  }

  bool lookInto(const Invocation &call, const AccessorCall *frame, Trace trace) {
    const Expr *result = returnedBy(call);
    AccessorCall inner{&call, frame};
    return result && (this->*trace)(result, &inner);
  }

  bool isReassigned(const VarDecl *variable) const {
    return loop && variable->hasLocalStorage() && effects.replaced.contains(variable);
  }

  // `row = a + i * n` keeps `row` in `a`, and `p = p + 2` keeps `p` where it was.
  bool traceStores(const VarDecl *variable, const AccessorCall *frame) {
    if (variable == tracing) return note("");
    if (variable->getType()->isReferenceType())
      return variable->getInit() && pointee(variable->getInit(), frame);
    if (frame || locals.isExposed(variable) || variable->getType().isDestructedType()) return false;
    for (const Stmt *change : locals.changesTo(variable))
      if (Invocation::of(change) && isInside(change, loop, variable)) return false;
    std::optional<std::string> agreed;
    bool setOutside = isa<ParmVarDecl>(variable);
    std::string prefix = identity.key;
    for (const Store &store : locals.storesTo(variable)) {
      setOutside |= !isInside(store.where, loop, variable);
      if (!isInside(store.where, loop, variable)) continue;
      identity.key.clear();
      const VarDecl *outer = std::exchange(tracing, variable);
      bool traced = pointee(store.value, frame);
      tracing = outer;
      if (!traced || (agreed && identity.key != " " && *agreed != identity.key)) return false;
      if (identity.key != " ") agreed = identity.key;
    }
    identity.key = prefix;
    if (!agreed) return !locals.storesTo(variable).empty() && note("walks", variable);
    return !setOutside && note(*agreed);
  }

  bool load(const Expr *lvalue, const AccessorCall *frame, std::vector<Cell> &cells) {
    const VarDecl *variable = variableOf(lvalue);
    bool direct = variable && !variable->getType()->isReferenceType();
    cells.push_back(cellOf(lvalue));
    if (!direct || locals.isExposed(variable)) {
      identity.readsMemory = true;
      // Other integers are seldom changed through a pointer, and arrays of them are written all
      // the time.
      if (!lvalue->getType()->isArithmeticType() || (direct && variable->hasLocalStorage()))
        cells.push_back(cellOfType(lvalue->getType()));
    }
    return note("*") && address(lvalue, frame);
  }

  // The very address of an lvalue must stay the same.
  bool address(const Expr *lvalue, const AccessorCall *frame) {
    if (++steps > maxSteps) return false;
    const Expr *node = bare(lvalue);
    if (const Expr *argument = argumentFor(node, frame)) return address(argument, frame->caller);
    if (const VarDecl *variable = variableOf(node)) {
      // A record that is passed by value is a copy of the caller's.
      if (!frame && (isReference(variable) || variable->getType()->isRecordType()))
        noteInput(variable,
                  isReference(variable) ? Identity::Input::Address : Identity::Input::Value);
      return name("v", variable, frame);
    }
    if (const auto *member = dyn_cast<MemberExpr>(node))
      return note(".", member->getMemberDecl()) && operand(member->getBase(), frame);
    if (const auto *subscript = dyn_cast<ArraySubscriptExpr>(node))
      return note("[") && value(subscript->getBase(), frame) && value(subscript->getIdx(), frame);
    if (const auto *unary = dyn_cast<UnaryOperator>(node))
      return unary->getOpcode() == UO_Deref && value(unary->getSubExpr(), frame);
    std::optional<Invocation> call = Invocation::of(node);
    if (!call) return false;
    if (!yieldsElement(*call)) return lookInto(*call, frame, &Tracer::address);
    return note("[" + call->name().str()) && value(call->object, frame) &&
           llvm::all_of(call->arguments, [&](const Expr *index) { return value(index, frame); });
  }

  bool operand(const Expr *base, const AccessorCall *frame) {
    return base->getType()->isPointerType() ? value(base, frame) : address(base, frame);
  }

  // The very value of an expression must stay the same.
  bool value(const Expr *expression, const AccessorCall *frame) {
    if (++steps > maxSteps) return false;
    const Expr *node = bare(expression);
    if (const Expr *argument = argumentFor(node, frame)) return value(argument, frame->caller);
    if (isa<CXXThisExpr>(node)) return self(frame, &Tracer::value, &Tracer::address);
    if (const auto *number = dyn_cast<IntegerLiteral>(node))
      return note(llvm::toString(number->getValue(), 10, false));
    if (node->getType()->isArrayType()) return address(node, frame);
    if (const auto *binary = dyn_cast<BinaryOperator>(node))
      return !binary->isAssignmentOp() && note(binary->getOpcodeStr().str()) &&
             value(binary->getLHS(), frame) && value(binary->getRHS(), frame);
    const auto *unary = dyn_cast<UnaryOperator>(node);
    if (unary && unary->getOpcode() == UO_AddrOf) return address(unary->getSubExpr(), frame);
    if (unary && unary->isIncrementDecrementOp()) return false;
    if (auto call = Invocation::of(node); call && !yieldsElement(*call)) {
      if (call->operatorKind() == OO_Arrow && call->isLibrary()) return value(call->object, frame);
      return lookInto(*call, frame, &Tracer::value);
    }
    if (!frame && !isReference(variableOf(node)))
      noteInput(variableOf(node), Identity::Input::Value);
    if (node->isGLValue()) return load(node, frame, identity.values);
    const auto *constant = dyn_cast<DeclRefExpr>(node);
    return constant && note("=", constant->getDecl());
  }

  const Effects &effects;
  const Locals &locals;
  const Stmt *loop;
  const VarDecl *tracing = nullptr;
  int steps = 0;
};

} // namespace

bool Identity::survives(const Effects &effects) const {
  auto replaced = [&](Cell cell) { return effects.replaced.contains(cell); };
  auto changed = [&](Cell cell) { return effects.changes(cell); };
  return !(readsMemory && effects.escapes) && llvm::none_of(bases, replaced) &&
         llvm::none_of(values, changed);
}

int Identity::soleInput() const {
  auto isFirst = [&](const Input &input) {
    return input.index == inputs.front().index && input.use <= Input::Around;
  };
  return !inputs.empty() && !readsMemory && llvm::all_of(inputs, isFirst) ? inputs.front().index
                                                                          : noInput;
}

std::optional<Identity> identifyAcross(const Invocation &call, const Identity &inCallee,
                                       const Effects &effects, const Locals &locals,
                                       const Stmt *loop) {
  Tracer tracer(effects, locals, loop);
  tracer.identity = inCallee;
  tracer.identity.inputs.clear();
  for (Identity::Input input : inCallee.inputs)
    if (!tracer.input(call, input)) return {};
  if (!tracer.identity.survives(effects)) return {};
  return tracer.identity;
}

std::optional<Identity> identify(const Expr *source, const Effects &effects, const Locals &locals,
                                 const Stmt *loop) {
  Tracer tracer(effects, locals, loop);
  if (!tracer.source(source, nullptr) || !tracer.identity.survives(effects)) return {};
  return tracer.identity;
}

} // namespace parlance
