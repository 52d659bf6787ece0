// CUB's collectives: what each computes, which threads hold its result, and how
// it uses its storage. They do not depend on the version of CUB.
#pragma once
#pragma clang system_header

namespace __models::cub {

struct handle {
  const void *storage;
};

// Every block collective starts with the address of its storage.
template <class Self> const void *storage_of(Self &self) {
  return reinterpret_cast<const handle &>(self).storage;
}

__MODEL() construct() { return reinterpret<R>(handle{nullptr}); }
__MODEL(class S) construct(S &storage) {
  lend(&storage);
  return reinterpret<R>(handle{&storage});
}

// The warps leave their parts in the storage, and meet.
template <long Threads, class Self> void gather(Self &self) {
  if (Threads <= 32)
    return converge();
  if (rank() == 32)
    write_bytes(storage_of(self), 1);
  inner_barrier();
}

// The first thread reads those parts, and no barrier follows.
template <long Threads, class Self> void finish(Self &self) {
  if (Threads > 32 && rank() == 0)
    read_bytes(storage_of(self), 1);
}

// `work` runs in the first thread on the items of all, in the order of the
// threads. Each then takes its own back.
template <long Threads, class T, int Items, class Work>
void pool(T (&items)[Items], Work work) {
  T *all = static_cast<T *>(scratch());
  for (int i = 0; i < Items; ++i)
    all[rank() * Items + i] = items[i];
  Threads > 32 ? inner_barrier() : converge();
  if (rank() == 0)
    work(all, Threads * Items);
  Threads > 32 ? inner_barrier() : converge();
  for (int i = 0; i < Items; ++i)
    items[i] = all[rank() * Items + i];
  Threads > 32 ? inner_barrier() : converge();
}

template <class T> T (&as_array(T &item))[1] {
  return reinterpret_cast<T(&)[1]>(item);
}
template <class T, int Items>
T (&as_array(T (&items)[Items]))
[Items] { return items; } template <class T>
constexpr int items_in = 1;
template <class T, int Items> constexpr int items_in<T[Items]> = Items;
template <class T, int Items> constexpr int items_in<const T[Items]> = Items;

#define __THREADS(y) (number<0, N...> * number<y, N...> * number<y + 1, N...>)

namespace BlockReduce {
template <class R, long Threads, class Self, class In, class Op>
R reduce(Self &self, In &in, Op op, long valid) {
  R total = as_array(in)[0];
  gather<Threads>(self);
  if (computes_values()) {
    for (int i = 1; i < items_in<In>; ++i)
      total = op(total, as_array(in)[i]);
    pool<Threads>(as_array(total), [&](R *all, long count) {
      for (long i = 1; i < count && i < valid; ++i)
        all[0] = op(all[0], all[i]);
    });
    if (rank() != 0)
      undefine(total);
  } else {
    forget(total);
  }
  finish<Threads>(self);
  return total;
}
// A last argument may say how many of the threads have a value.
__MODEL(class Self, class In, class Op)
Reduce(Self &&self, In &&in, Op op, int valid) {
  return reduce<R, __THREADS(2)>(self, in, op, valid);
}
__MODEL(class Self, class In, class Op) Reduce(Self &&self, In &&in, Op op) {
  needs_block("cub::BlockReduce", __THREADS(2), false);
  return reduce<R, __THREADS(2)>(self, in, op, __THREADS(2));
}
__MODEL(class Self, class In, class... Valid)
Sum(Self &&self, In &&in, Valid... valid) {
  return Reduce<R, N...>(self, in, add(), valid...);
}
} // namespace BlockReduce

namespace BlockScan {
// `last` is none, a reference that takes the total, or a function that turns
// the total into a prefix. The first thread's result of that counts.
template <long Threads, bool Inclusive, class Self, class In, class Out,
          class T, class Op, class... Last>
void scan(Self &self, In &in, Out &out, const T *initial, Op op,
          Last &...last) {
  needs_block("cub::BlockScan", Threads, sizeof...(Last) == 0);
  gather<Threads>(self);
  if (computes_values()) {
    constexpr int items = items_in<In>;
    T own[items];
    for (int i = 0; i < items; ++i)
      own[i] = as_array(in)[i];
    pool<Threads>(own, [&](T *all, long count) {
      for (long i = 1; i < count; ++i)
        all[i] = op(all[i - 1], all[i]);
    });
    T *all = static_cast<T *>(scratch());
    const T total = all[Threads * items - 1];
    T before = all[rank() == 0 ? 0 : rank() * items - 1];
    T prefix = initial ? *initial : total;
    bool has_prefix = initial;
    Threads > 32 ? inner_barrier() : converge();
    if constexpr ((__is_same(Last, T) || ...)) {
      ((last = total), ...);
    } else if constexpr (sizeof...(Last) > 0) {
      if (rank() < 32)
        ((prefix = last(total)), ...);
      pool<Threads>(as_array(prefix), [](T *each, long count) {
        for (long i = 1; i < count; ++i)
          each[i] = each[0];
      });
      has_prefix = true;
    }
    for (int i = 0; i < items; ++i) {
      const T &upto = Inclusive ? own[i] : i > 0 ? own[i - 1] : before;
      if (Inclusive || rank() > 0 || i > 0)
        as_array(out)[i] = has_prefix ? T(op(prefix, upto)) : upto;
      else if (has_prefix)
        as_array(out)[i] = prefix;
      else
        undefine(as_array(out)[i]);
    }
  } else {
    forget(out, last...);
  }
  finish<Threads>(self);
}
#define __ITEM __remove_cvref(decltype(as_array(out)[0]))
#define __SCAN(name, ...)                                                      \
  __MODEL(class Self, class In, class Out, __VA_ARGS__)                        \
  name(Self &&self, In &&in, Out &out,
__SCAN(InclusiveScan, class Op, class... Last) Op op, Last &...last) {
  scan<__THREADS(2), true>(self, in, out, (__ITEM *)nullptr, op, last...);
}
__SCAN(InclusiveSum, class... Last) Last &...last) {
  InclusiveScan<R, N...>(self, in, out, add(), last...);
}
__SCAN(ExclusiveSum, class... Last) Last &...last) {
  const __ITEM zero{};
  scan<__THREADS(2), false>(self, in, out, &zero, add(), last...);
}
__SCAN(ExclusiveScan, class Op, class... Last)
__remove_cvref(decltype(as_array(out)[0])) initial, Op op, Last &...last) {
  scan<__THREADS(2), false>(self, in, out, &initial, op, last...);
}
#undef __SCAN
#undef __ITEM
} // namespace BlockScan

template <class T, T... I> struct each {
  template <class Move> static void of(long threads, Move move) {
    (move(I, rank() + threads * I), ...);
  }
};

// `move` takes an item and its element. Every algorithm touches the same
// elements, and the second deals them out in turn. A proof takes that order for
// all, as neighbours then touch neighbours.
template <long Threads, int Items, long Algorithm, class Move>
void transfer(const char *name, Move move) {
  constexpr long striped = 1, transposes = 3, most_in_a_proof = 16;
  needs_block(name, Threads, false);
  if (!computes_values()) {
    __make_integer_seq<each, int,
                       (Items < most_in_a_proof ? Items
                                                : most_in_a_proof)>::of(Threads,
                                                                        move);
    return may_wait();
  }
  for (int i = 0; i < Items; ++i)
    move(i, Algorithm == striped ? rank() + Threads * i : rank() * Items + i);
  if (Algorithm == transposes)
    inner_barrier();
}

namespace BlockLoad {
__MODEL(class Self, class From, class T, int Items)
Load(Self &&, From from, T (&items)[Items]) {
  transfer<__THREADS(3), Items, number<2, N...>>(
      "cub::BlockLoad", [&](int i, long at) { items[i] = from[at]; });
}
__MODEL(class Self, class From, class T, int Items, class... Fill)
Load(Self &&, From from, T (&items)[Items], int valid, Fill... fill) {
  transfer<__THREADS(3), Items, number<2, N...>>("cub::BlockLoad",
                                                 [&](int i, long at) {
                                                   if (at < valid)
                                                     items[i] = from[at];
                                                   else
                                                     ((items[i] = fill), ...);
                                                 });
}
} // namespace BlockLoad

namespace BlockStore {
__MODEL(class Self, class To, class T, int Items, class... Valid)
Store(Self &&, To to, T (&items)[Items], Valid... valid) {
  transfer<__THREADS(3), Items, number<2, N...>>("cub::BlockStore",
                                                 [&](int i, long at) {
                                                   if (((at < valid) && ...))
                                                     to[at] = items[i];
                                                 });
}
} // namespace BlockStore

// Of these, only the meeting is modelled. Their results are made up.
#define __REARRANGE(name, of, y)                                               \
  __MODEL(class Self, class... T) name(Self &&self, T &&...items) {            \
    needs_block(of, __THREADS(y), false);                                      \
    gather<__THREADS(y)>(self);                                                \
    forget(items...);                                                          \
    finish<__THREADS(y)>(self);                                                \
  }
namespace BlockExchange {
__REARRANGE(StripedToBlocked, "cub::BlockExchange", 3)
__REARRANGE(BlockedToStriped, "cub::BlockExchange", 3)
__REARRANGE(WarpStripedToBlocked, "cub::BlockExchange", 3)
__REARRANGE(BlockedToWarpStriped, "cub::BlockExchange", 3)
__REARRANGE(ScatterToBlocked, "cub::BlockExchange", 3)
__REARRANGE(ScatterToStriped, "cub::BlockExchange", 3)
} // namespace BlockExchange
namespace BlockDiscontinuity {
__REARRANGE(FlagHeads, "cub::BlockDiscontinuity", 1)
__REARRANGE(FlagTails, "cub::BlockDiscontinuity", 1)
__REARRANGE(FlagHeadsAndTails, "cub::BlockDiscontinuity", 1)
} // namespace BlockDiscontinuity
namespace BlockRadixSort {
__REARRANGE(Sort, "cub::BlockRadixSort", 6)
__REARRANGE(SortDescending, "cub::BlockRadixSort", 6)
__REARRANGE(SortBlockedToStriped, "cub::BlockRadixSort", 6)
__REARRANGE(SortDescendingBlockedToStriped, "cub::BlockRadixSort", 6)
} // namespace BlockRadixSort
#undef __REARRANGE
#undef __THREADS

// A warp of another size than a power of two is not modelled.
template <long Lanes> bool computes_in_warp() {
  return (Lanes & (Lanes - 1)) == 0 && computes_values();
}

namespace WarpReduce {
__MODEL(class... S) construct(S &...) { return reinterpret<R>(handle{}); }
__MODEL(class Self, class Op)
Reduce(Self &&, R total, Op op, int valid = 32) {
  constexpr long lanes = number<0, N...>;
  if (!computes_in_warp<lanes>())
    return may_wait_in_warp(total), total;
  const int lane = rank() % lanes;
  for (int step = 1; step < lanes; step *= 2) {
    const R other = tile_shuffle_down(lanes, total, step, lanes);
    if (lane + step < lanes && lane + step < valid)
      total = op(total, other);
  }
  if (lane != 0)
    undefine(total);
  return total;
}
__MODEL(class Self) Sum(Self &&self, R in, int valid = 32) {
  return Reduce<R, N...>(self, in, add(), valid);
}
} // namespace WarpReduce

namespace WarpScan {
__MODEL(class... S) construct(S &...) { return reinterpret<R>(handle{}); }
__MODEL(class Self, class In, class T, class Op, class... Total)
InclusiveScan(Self &&, In in, T &out, Op op, Total &...total) {
  constexpr long lanes = number<0, N...>;
  if (!computes_in_warp<lanes>())
    return may_wait_in_warp(out, total...);
  T upto = in;
  for (int step = 1; step < lanes; step *= 2) {
    const T other = tile_shuffle_up(lanes, upto, step, lanes);
    if (rank() % lanes >= step)
      upto = op(other, upto);
  }
  out = upto;
  ((total = tile_shuffle(lanes, upto, lanes - 1, lanes)), ...);
}
__MODEL(class Self, class In, class T, class... Total)
InclusiveSum(Self &&self, In in, T &out, Total &...total) {
  InclusiveScan<R, N...>(self, in, out, add(), total...);
}
__MODEL(class Self, class In, class T, class... Total)
ExclusiveSum(Self &&self, In in, T &out, Total &...total) {
  InclusiveScan<R, N...>(self, in, out, add(), total...);
  out = out - in;
}
} // namespace WarpScan

} // namespace __models::cub
