// cuda::barrier, cuda::pipeline and cuda::memcpy_async, on PTX's mbarrier. A
// proof takes each wait as one that may order anything.
#pragma once
#pragma clang system_header

namespace __models::cuda {

template <class Token> unsigned long phase_of(const Token &token) {
  return reinterpret_cast<const unsigned char &>(token);
}

__MODEL(class B, class Count) init(B *own, Count expected) {
  init_phases(own, expected);
}

namespace barrier {
__MODEL(class B) arrive(B &own, long count = 1) {
  return reinterpret<R>(arrive_in_phase(&own, count));
}
__MODEL(class B, class Token) wait(B &own, Token &&token) {
  await_phase(&own, phase_of(token));
}
__MODEL(class B) wait_parity(B &own, bool odd) { await_phase(&own, odd); }
__MODEL(class B) arrive_and_wait(B &own) {
  await_phase(&own, arrive_in_phase(&own, 1));
}
__MODEL(class B) arrive_and_drop(B &own) { drop_out(&own, 1); }
} // namespace barrier

// One of a single thread has no more than the first two members. Both count
// twice round the stages, which gives a stage and its parity.
struct pipeline_state {
  unsigned char head, tail, stages;
  struct stage {
    unsigned long produced, consumed;
  } *shared;
};
template <class P> pipeline_state &state_of(P &own) {
  return reinterpret_cast<pipeline_state &>(own);
}
template <class P>
constexpr bool is_shared = sizeof(P) >= sizeof(pipeline_state);

template <class R, class S> R share(S *shared, bool produces, bool consumes) {
  const pipeline_state own{0, 0, sizeof(S) / sizeof(pipeline_state::stage),
                           reinterpret_cast<pipeline_state::stage *>(shared)};
  lend(shared);
  const int producers = __syncthreads_count(produces),
            consumers = __syncthreads_count(consumes);
  for (int i = 0; computes_values() && rank() == 0 && i < own.stages; ++i) {
    init_phases(&own.shared[i].produced, producers);
    init_phases(&own.shared[i].consumed, consumers);
  }
  __syncthreads();
  return reinterpret<R>(own);
}
__MODEL() make_pipeline() { return reinterpret<R>(pipeline_state{}); }
// A group that is not the block is not modelled.
#define __BLOCK class G, class = decltype(G::group_index())
__MODEL(class S, __BLOCK) make_pipeline(const G &, S *shared) {
  return share<R>(shared, true, true);
}
__MODEL(class S, class Part, __BLOCK)
make_pipeline(const G &, S *shared, Part part) {
  bool produces;
  if constexpr (__is_enum(Part))
    produces = part == Part::producer;
  else
    produces = rank() < part;
  return share<R>(shared, produces, !produces);
}
#undef __BLOCK

namespace pipeline {
__MODEL(class P) producer_acquire(P &pipe) {
  if (const pipeline_state &own = state_of(pipe); is_shared<P>)
    await_phase(&own.shared[own.head % own.stages].consumed,
                own.head / own.stages + 1);
}
__MODEL(class P) producer_commit(P &pipe) {
  pipeline_state &own = state_of(pipe);
  if (!is_shared<P>)
    return ++own.head, commit_copies();
  end_copies_with(&own.shared[own.head % own.stages].produced);
  arrive_in_phase(&own.shared[own.head % own.stages].produced, 1);
  own.head = (own.head + 1) % (2 * own.stages);
}
__MODEL(class P) consumer_wait(P &pipe) {
  pipeline_state &own = state_of(pipe);
  if (is_shared<P>)
    return await_phase(&own.shared[own.tail % own.stages].produced,
                       own.tail / own.stages);
  wait_for_copies(own.head == own.tail
                      ? 0
                      : static_cast<unsigned char>(own.head - ++own.tail));
}
__MODEL(class P) consumer_release(P &pipe) {
  if (pipeline_state &own = state_of(pipe); is_shared<P>) {
    arrive_in_phase(&own.shared[own.tail % own.stages].consumed, 1);
    own.tail = (own.tail + 1) % (2 * own.stages);
  }
}
} // namespace pipeline

__MODEL(class P) pipeline_consumer_wait_prior(P &pipe) {
  wait_for_copies(number<0, N...>);
  state_of(pipe).tail = state_of(pipe).head - number<0, N...>;
}
__MODEL(class P, class B) pipeline_producer_commit(P &, B &own) {
  end_copies_with(&own);
}

// A pipeline's copies end with its next commit, and a barrier's with its phase.
template <class P>
auto bind_copies(P &, int) -> decltype(void(&P::producer_commit)) {}
template <class B> void bind_copies(B &own, long) { end_copies_with(&own); }

template <class T, class Bytes, class S>
void copy_share(unsigned long first, unsigned long step, T *to,
                const void *from, const Bytes &bytes, S &sync) {
  unsigned long total;
  if constexpr (__is_class(Bytes))
    total = bytes.value;
  else
    total = bytes;
  if (!computes_values())
    return step == 1 ? copy_alone(to, from, total)
                     : copy_in_group(0, to, from, total);
  const unsigned long unit = step == 1 ? total : total % 4 == 0 ? 4 : 1;
  for (unsigned long at = first * unit; at < total; at += step * unit)
    copy_async(reinterpret_cast<T *>((char *)to + at),
               reinterpret_cast<const T *>((const char *)from + at), unit);
  bind_copies(sync, 0);
}
__MODEL(class T, class U, class Bytes, class S)
memcpy_async(T *to, const U *from, const Bytes &bytes, S &sync) {
  copy_share(0, 1, to, from, bytes, sync);
  return R();
}
__MODEL(class G, class T, class U, class Bytes, class S)
memcpy_async(const G &group, T *to, const U *from, const Bytes &bytes,
             S &sync) {
  copy_share(group.thread_rank(), group.size(), to, from, bytes, sync);
  return R();
}

} // namespace __models::cuda
