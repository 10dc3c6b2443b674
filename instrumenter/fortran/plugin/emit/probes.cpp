// They read and write the runtime's memory under types of their own, and give no address away, so
// that gcc keeps the program's values in registers across them.
#include "instrumenter/fortran/plugin/emit/probes.h"

#include "instrumenter/fortran/plugin/emit/arch/machine.h"

namespace parlance::fortran {
namespace {

const int64_t none = 0;

tree sharedAt(tree pointer, size_t offset, int bytes, bool isSigned = false) {
  static std::map<std::pair<int, bool>, tree> types;
  tree &type = types[{bytes, isSigned}];
  if (!type)
    type = build_distinct_type_copy(build_nonstandard_integer_type(bytes * CHAR_BIT, !isSigned));
  tree memory = memoryAt(pointer, int64_t(offset), type);
  TREE_THIS_VOLATILE(memory) = TREE_SIDE_EFFECTS(memory) = 1;
  return memory;
}

#define FIELD(pointer, Type, member)                                                               \
  sharedAt(pointer, offsetof(Type, member), sizeof(std::declval<Type>().member))

tree advanced(tree pointer, tree count, size_t size) {
  return fold_build_pointer_plus(pointer, compute(MULT_EXPR, count, word(int64_t(size))));
}

tree depthOf(tree frame) { return compute(RSHIFT_EXPR, frame, word(__parlance_frame_depth_shift)); }

tree hasFlag(tree frame, int flag) { return isNonzero(compute(BIT_AND_EXPR, frame, word(flag))); }

tree returnAddress() {
  static tree builtin = NULL_TREE;
  if (!builtin) {
    builtin = build_fn_decl("__builtin_return_address",
                            build_function_type_list(ptr_type_node, unsigned_type_node, NULL_TREE));
    set_decl_built_in_function(builtin, BUILT_IN_NORMAL, BUILT_IN_RETURN_ADDRESS);
    DECL_ATTRIBUTES(builtin) = tree_cons(get_identifier("leaf"), NULL_TREE, NULL_TREE);
  }
  return build_call_expr(builtin, 1, build_zero_cst(unsigned_type_node));
}

// gcc takes the difference of two pointers for a mere number, but follows a pointer through a cast.
class Numbering {
public:
  explicit Numbering(Locals &locals) : origin(locals.add("origin", ptr_type_node)) {}

  tree setUp() const {
    return machine::assembly("", false, {{"=r", origin}}, {{"0", null_pointer_node}});
  }
  tree of(tree pointer) const {
    if (!pointer) return word(none);
    return word(build2(POINTER_DIFF_EXPR, long_integer_type_node,
                       fold_convert(ptr_type_node, pointer), origin));
  }

private:
  tree origin;
};

} // namespace

tree Probes::isOpen(unsigned slot) const {
  return isNonzero(FIELD(data.slot(slot), __parlance_slot, state));
}

tree Probes::nearThreadPointer(tree offset, const Maker &make) const {
  Locals locals;
  tree thread = locals.add("thread", ptr_type_node);
  tree found = assign(thread, advanced(thread, offset, 1));
  tree rest = inTurn(make(thread, locals));
  return locals.around(inTurn({machine::readThreadPointer(thread), found, rest}));
}

tree Probes::withThread(const Maker &make) const {
  auto offset = [&] { return FIELD(data.unit(), __parlance_unit, thread); };
  return when(isNonzero(offset()), {nearThreadPointer(offset(), make)});
}

tree Probes::begin(unsigned check, unsigned callee, tree weight, tree frame) const {
  Locals locals;
  tree offset = locals.add("offset"), thread = locals.add("thread", ptr_type_node),
       left = locals.add("left"), answer = locals.add("answer");
  tree countdown = sharedAt(advanced(thread, offset, 1), 0, sizeof(long));
  tree asking = when(
      rarely(isPositive(compute(MINUS_EXPR, word(none), left))),
      {assign(answer, data.check(check)), machine::ask(data.unit(), answer, word(callee)),
       assign(weight, compute(RSHIFT_EXPR, answer, word(__parlance_weight_shift))),
       assign(frame, compute(BIT_AND_EXPR, answer, word((1 << __parlance_weight_shift) - 1)))});
  return locals.around(
      inTurn({assign(weight, word(none)), assign(frame, word(none)),
              assign(offset, sharedAt(data.check(check), offsetof(__parlance_check, offset),
                                      sizeof(int), true)),
              when(isNonzero(offset), {machine::readThreadPointer(thread),
                                       assign(left, compute(MINUS_EXPR, countdown, word(1))),
                                       assign(countdown, left), asking})}));
}

// Under a weight of zero it never runs out.
tree Probes::start(const Countdown &countdown, tree guard, tree weight) const {
  return inTurn({assign(countdown.weight, isNonzero(guard)),
                 assign(countdown.left, zeroUnless(isZero(guard), word(INT64_MAX))),
                 assign(countdown.answer, compute(MINUS_EXPR, word(none), weight))});
}

// It runs out once more after each probed iteration, so the others have nothing to set.
tree Probes::iterate(unsigned check, const Countdown &countdown, tree frame) const {
  const auto &[weight, left, answer] = countdown;
  Locals locals;
  tree asked = locals.add("asked");
  tree forgetting = !frame ? NULL_TREE : withThread([&](tree thread, Locals &) {
    tree depth = FIELD(thread, __parlance_thread, depth);
    tree origin = advanced(thread, depthOf(frame), sizeof(__parlance_origin));
    return std::vector{when(isPositive(compute(MINUS_EXPR, depth, depthOf(frame))),
                            {assign(depth, compute(PLUS_EXPR, depthOf(frame), word(1))),
                             assign(FIELD(origin, __parlance_thread, origins[0].callee),
                                    word(__parlance_callee_unknown))})};
  });
  return locals.around(
      inTurn({increase(left, word(-1)),
              when(rarely(fold_build2(LT_EXPR, boolean_type_node,
                                      fold_convert(long_integer_type_node, left),
                                      build_zero_cst(long_integer_type_node))),
                   {assign(asked, compute(PLUS_EXPR, data.check(check), word(1))),
                    machine::ask(data.unit(), asked, answer), assign(answer, asked),
                    assign(left, compute(RSHIFT_EXPR, asked, word(2 * __parlance_loop_field_bits))),
                    assign(weight, compute(BIT_AND_EXPR, asked,
                                           word((1 << __parlance_loop_field_bits) - 1))),
                    when(isZero(weight), {forgetting})})}));
}

tree Probes::push(unsigned slot, tree frame, unsigned callee) const {
  return withThread([&](tree thread, Locals &locals) {
    tree stack = locals.add("stack"), depth = depthOf(frame);
    tree origin = advanced(thread, depth, sizeof(__parlance_origin));
    return std::vector{
        machine::readStackPointer(stack),
        assign(FIELD(origin, __parlance_thread, origins[0].stack_pointer), stack),
        assign(FIELD(origin, __parlance_thread, origins[0].return_address), word(returnAddress())),
        assign(FIELD(origin, __parlance_thread, origins[0].callee), word(callee)),
        assign(FIELD(advanced(thread, depth, sizeof(unsigned)), __parlance_thread, sentences[0]),
               FIELD(data.slot(slot), __parlance_slot, id)),
        assign(FIELD(thread, __parlance_thread, depth), compute(PLUS_EXPR, depth, word(1)))};
  });
}

tree Probes::addPending(int change) const {
  return withThread([&](tree thread, Locals &) {
    return std::vector{increase(FIELD(thread, __parlance_thread, pending), word(change))};
  });
}

tree Probes::leave(tree frame) const {
  return when(rarely(isNonzero(frame)), {withThread([&](tree thread, Locals &) {
                return std::vector{assign(FIELD(thread, __parlance_thread, depth),
                                          compute(MINUS_EXPR, depthOf(frame),
                                                  hasFlag(frame, __parlance_frame_has_callers)))};
              })});
}

tree Probes::enter(tree frame, int flags) const {
  tree entering = withThread([&](tree thread, Locals &) {
    tree depth =
        compute(MIN_EXPR, FIELD(thread, __parlance_thread, depth), word(__parlance_max_depth - 1));
    tree shifted = compute(LSHIFT_EXPR, depth, word(__parlance_frame_depth_shift));
    return std::vector{
        assign(frame, compute(BIT_IOR_EXPR, shifted, word(__parlance_frame_is_kept | flags)))};
  });
  return inTurn({assign(frame, word(none)), entering});
}

tree Probes::hold(tree held, unsigned slot, tree frame, unsigned callee, unsigned own) const {
  tree entering = own == __parlance_callee_handed_on ? enter(held, __parlance_frame_is_brief)
                                                     : machine::ask(data.unit(), held, word(own));
  return inTurn({assign(held, frame), when(isZero(held), {when(isOpen(slot), {entering})}),
                 when(isNonzero(held), {push(slot, held, callee)})});
}

tree Probes::letGo(tree held) const {
  return when(hasFlag(held, __parlance_frame_is_brief), {leave(held)});
}

tree Probes::request(unsigned slot, int kind, const std::vector<Tally> &tallies,
                     tree weight) const {
  tree offset = FIELD(data.unit(), __parlance_unit, tallies);
  return when(isOpen(slot), {nearThreadPointer(offset, [&](tree first, Locals &locals) {
                Numbering numbering(locals);
                std::vector<tree> code{numbering.setUp()};
                for (size_t i = 0; i < tallies.size(); i++) {
                  const auto &[address, count] = tallies[i];
                  tree tally = advanced(first, word(int64_t(i)), sizeof(__parlance_tally));
                  tree number = numbering.of(address);
                  code.push_back(assign(FIELD(tally, __parlance_tally, address),
                                        address ? zeroUnless(isNonzero(count), number) : number));
                  code.push_back(assign(FIELD(tally, __parlance_tally, count), count));
                }
                code.push_back(machine::request(data.unit(),
                                                compute(PLUS_EXPR, data.slot(slot), word(kind)),
                                                word(int64_t(tallies.size())), weight));
                return code;
              })});
}

tree Probes::send(unsigned slot, const std::vector<Tally> &tallies, tree weight) const {
  std::vector<tree> code;
  for (size_t first = 0; first < tallies.size(); first += __parlance_max_tallies) {
    size_t end = std::min<size_t>(tallies.size(), first + __parlance_max_tallies);
    code.push_back(request(slot + first, __parlance_request_tally,
                           {tallies.begin() + first, tallies.begin() + end}, weight));
  }
  return inTurn(code);
}

tree Probes::announceStatic(unsigned slot, tree address, tree size) const {
  return request(slot, __parlance_request_announce, {{address, size}}, word(1));
}

tree Probes::saveStackArrays(tree count) const {
  return inTurn({assign(count, word(none)), withThread([&](tree thread, Locals &) {
                   return std::vector{
                       assign(count, FIELD(thread, __parlance_thread, stack_array_count))};
                 })});
}

tree Probes::addStackArray(unsigned slot, tree address, tree size) const {
  return withThread([&](tree thread, Locals &locals) {
    Numbering numbering(locals);
    tree index = locals.add("index"), count = FIELD(thread, __parlance_thread, stack_array_count);
    tree entry = advanced(thread, index, sizeof(__parlance_stack_array));
    return std::vector{
        numbering.setUp(),
        assign(index, compute(MIN_EXPR, count, word(__parlance_max_stack_arrays - 1))),
        assign(FIELD(entry, __parlance_thread, stack_arrays[0].begin), numbering.of(address)),
        assign(FIELD(entry, __parlance_thread, stack_arrays[0].size), size),
        assign(FIELD(entry, __parlance_thread, stack_arrays[0].slot_id),
               FIELD(data.slot(slot), __parlance_slot, id)),
        assign(count, compute(PLUS_EXPR, index, word(1)))};
  });
}

tree Probes::restoreStackArrays(tree count) const {
  return withThread([&](tree thread, Locals &) {
    return std::vector{assign(FIELD(thread, __parlance_thread, stack_array_count), count)};
  });
}

#undef FIELD

} // namespace parlance::fortran
