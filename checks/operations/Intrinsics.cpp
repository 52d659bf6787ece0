#include "operations/Intrinsics.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/ADT/StringSwitch.h"
#include "llvm/Support/GlobPattern.h"

#include <deque>

namespace launchlint {
namespace {

using ir::Format;
using ir::Formula;
using ir::Scope;
using O = ir::Operation;
using enum ir::Formula;

constexpr O compute(Formula By) { return {O::Compute, By}; }
constexpr O assign(Formula By) {
  return compute(By).with(O::Assigns | O::OnObject);
}
constexpr O atomic(Formula By, Scope Among) { return {O::Atomic, By, Among}; }
constexpr O barrier(Scope Among, Formula By = None) {
  return {O::Barrier, By, Among};
}
constexpr O shuffle(Formula By) { return {O::Shuffle, By}; }
constexpr O vote(Formula By) { return {O::Vote, By}; }
constexpr O unmodelled(Scope Among) { return {O::Unmodelled, None, Among}; }
constexpr O only(O::Kind Is, unsigned Flags = 0) { return O{Is}.with(Flags); }
constexpr O phased(O::Kind Is, unsigned Flags = 0) {
  return O{Is, None, Scope::Block}.with(Flags);
}
constexpr O surface(uint8_t Axes, unsigned Flags) {
  return O{.Is = O::Surface, .Count = Axes}.with(Flags);
}

struct Row {
  /// Braces list alternatives. Rows with a `*` count only if no other does.
  llvm::StringLiteral Names;
  O Does;
};

#define STD "{,std::,cuda::std::,__builtin_,c10::cuda::compat::}"
#define REAL(name) STD name "{,f}"
#define FAST(name) "{" REAL(name) ",__" name "f,h" name ",h2" name "}"
#define ROUNDED "_{rn,rz,ru,rd}"
#define HALF "{half,bfloat16}"
#define NARROW "{__half,__nv_bfloat16,c10::Half,c10::BFloat16}::"
#define OPERATOR(sign) "{,c10::}operator" sign
#define FUNCTOR(names) "{" names "}::operator()"
#define INTEGER "{short,ushort,int,uint,ll,ull}"
#define ATOMIC(name, By)                                                       \
  {"atomic" name "{,_system}", atomic(By, Scope::Device)}, {                   \
    "atomic" name "_block", atomic(By, Scope::Block)                           \
  }
#define METHOD(names, By, Flags)                                               \
  {"cuda::{,std::}atomic::{" names "}",                                        \
   atomic(By, Scope::Device).with(O::OnObject | O::Ordered | (Flags))},        \
  {                                                                            \
    "cuda::{,std::}atomic_ref::{" names "}",                                   \
        atomic(By, Scope::Device).with(O::OnReference | O::Ordered | (Flags))  \
  }

constexpr Row Arithmetic[] = {
    {"{" OPERATOR("+") ",__hadd{,2}{,_rn},__{f,d}add" ROUNDED
                       "," FUNCTOR("cub::Sum,cooperative_groups::plus") "}",
     compute(Add)},
    {"{" OPERATOR("-") ",__hsub{,2}{,_rn},__{f,d}sub" ROUNDED "}",
     compute(Sub)},
    {"{" OPERATOR("\\*") ",__hmul{,2}{,_rn},__{f,d}mul" ROUNDED "}",
     compute(Mul)},
    {"{" OPERATOR("/") ",__h{,2}div,{,__}fdividef,__{f,d}div" ROUNDED "}",
     compute(Div)},
    {OPERATOR("+="), assign(Add)},
    {OPERATOR("-="), assign(Sub)},
    {OPERATOR("\\*="), assign(Mul)},
    {OPERATOR("/="), assign(Div)},
    {NARROW "operator=", assign(Exchange)},
    {REAL("fmod"), compute(Rem)},
    {"{" REAL("fma") ",__hfma{,2},__fma{,f}" ROUNDED "}", compute(Fma)},
    {"__hneg{,2}", compute(Negate)},
    {"{" STD "{,l,ll}abs," REAL("fabs") ",__habs{,2}}", compute(Abs)},
    {"{" REAL("{,u,ll,ull,f}min") ",__hmin{,2}," FUNCTOR(
         "cub::Min,cooperative_groups::less") "}",
     compute(Min)},
    {"{" REAL("{,u,ll,ull,f}max") ",__hmax{,2}," FUNCTOR(
         "cub::Max,cooperative_groups::greater") "}",
     compute(Max)},
    {FUNCTOR("cooperative_groups::bit_and"), compute(And)},
    {FUNCTOR("cooperative_groups::bit_or"), compute(Or)},
    {FUNCTOR("cooperative_groups::bit_xor"), compute(Xor)},
    {"{" OPERATOR("<") ",__hlt{,2}}", compute(Less)},
    {"{" OPERATOR(">") ",__hgt{,2}}", compute(Greater)},
    {"{" OPERATOR("<=") ",__hle{,2}}", compute(AtMost)},
    {"{" OPERATOR(">=") ",__hge{,2}}", compute(AtLeast)},
    {"{" OPERATOR("==") ",__heq{,2}}", compute(Equal)},
    {"{" OPERATOR("!=") ",__hneu{,2}}", compute(Unequal)},
    {"{" STD ",__,__h}isnan{,f}", compute(IsNan)},
    {"{" STD ",__,__h}isinf{,f}", compute(IsInf)},
    {"{" STD ",__}isfinite{,f}", compute(IsFinite)},
    {REAL("signbit"), compute(SignBit)},
    {REAL("copysign"), compute(CopySign)},
    {FAST("floor"), compute(Floor)},
    {FAST("ceil"), compute(Ceil)},
    {FAST("trunc"), compute(Trunc)},
    {REAL("{,l,ll}round"), compute(Round)},
    {FAST("{,l,ll}rint"), compute(Rint)},
    {REAL("nearbyint"), compute(Rint)},
    {"__saturatef", compute(Saturate)},
    {"{h{,2}rcp,__{f,d}rcp" ROUNDED "}", compute(Reciprocal)},
    {"{" FAST("sqrt") ",__{f,d}sqrt" ROUNDED "}", compute(Sqrt)},
    {"{" FAST("rsqrt") ",__frsqrt_rn}", compute(Rsqrt)},
    {REAL("cbrt"), compute(Cbrt)},
    {REAL("hypot"), compute(Hypot)},
    {FAST("pow"), compute(Pow)},
    {REAL("{ldexp,scalbn}"), compute(Ldexp)},
    {FAST("exp"), compute(Exp)},
    {FAST("exp2"), compute(Exp2)},
    {FAST("exp10"), compute(Exp10)},
    {REAL("expm1"), compute(Expm1)},
    {FAST("log"), compute(Log)},
    {FAST("log2"), compute(Log2)},
    {FAST("log10"), compute(Log10)},
    {REAL("log1p"), compute(Log1p)},
    {FAST("sin"), compute(Sin)},
    {FAST("cos"), compute(Cos)},
    {FAST("tan"), compute(Tan)},
    {REAL("asin"), compute(Asin)},
    {REAL("acos"), compute(Acos)},
    {REAL("atan"), compute(Atan)},
    {REAL("atan2"), compute(Atan2)},
    {REAL("sinh"), compute(Sinh)},
    {REAL("cosh"), compute(Cosh)},
    {FAST("tanh"), compute(Tanh)},
    {REAL("erf"), compute(Erf)},
    {REAL("erfc"), compute(Erfc)},
    {"{__popc,__builtin_popcount}{,l,ll}", compute(Popcount)},
    {"{__,__builtin_}clz{,l,ll}", compute(LeadingZeros)},
    {"{__,__builtin_}ffs{,l,ll}", compute(FirstSet)},
    {"__brev{,ll}", compute(ReverseBits)},
    {"__{,u}mul{,64}hi", compute(MulHigh)},
    {"__{,u}mul24", compute(Mul24)},
    {"__{,u}sad", compute(AbsoluteDifference)},
    {"__dp4a", compute(DotOfBytes)},
    {"__byte_perm", compute(PermuteBytes)},
    {"__funnelshift_l", compute(FunnelLeft)},
    {"__funnelshift_r", compute(FunnelRight)},
};

constexpr Row Conversions[] = {
    {NARROW "{__half,__nv_bfloat16,Half,BFloat16,operator T,operator bool}",
     compute(Convert).with(O::OnObject)},
    {"{__builtin_expect,__" HALF "{2float,22float2},__half2half2,"
     "__bfloat162bfloat162,__{float,double}2" HALF "{,_rn},__float{,2}2" HALF
     "2_rn,__double2float_rn,__" INTEGER "2{float,double," HALF "}_rn,"
     "__{float,double," HALF "}2" INTEGER "_rz}",
     compute(Convert)},
    {"__{float,double," HALF "}2" INTEGER "_rn", compute(ConvertNearest)},
    {"__{float,double," HALF "}2" INTEGER "_rd", compute(ConvertDown)},
    {"__{float,double," HALF "}2" INTEGER "_ru", compute(ConvertUp)},
    {"{__low2{float," HALF "{,2}},__double2loint}", compute(Low)},
    {"{__high2{float," HALF "{,2}},__double2hiint}", compute(High)},
    {"{make_{,u}{char,short,int,long,longlong,float,double}{1,2,3,4},"
     "make_cuda{Extent,Pos,PitchedPtr},make_cu{,Float,Double}Complex,"
     "{make_,__halves2}" HALF "2,__floats2" HALF "2_rn,__half2::__half2,"
     "__nv_bfloat162::__nv_bfloat162}",
     only(O::Pack)},
    {"{__float_as_{,u}int,__{,u}int_as_float,__double_as_longlong,"
     "__longlong_as_double,__" HALF "_as_{,u}short,__{,u}short_as_" HALF
     ",__models::reinterpret}",
     only(O::Reinterpret)},
};

constexpr Row Effects[] = {
    {"{__builtin_assume,__assume}", only(O::Assume)},
    {"{__trap,__brkpt}", only(O::Trap)},
    {"printf", only(O::Print)},
    {"{__nanosleep,__builtin_prefetch,"
     "cudaTriggerProgrammaticLaunchCompletion,__mbarrier_inval,cuda::{barrier::"
     "{,~}barrier,pipeline::{~pipeline,quit},pipeline_shared_state::{,~}"
     "pipeline_shared_state}}",
     only(O::Ignore)},
    {"cudaGridDependencySynchronize", only(O::AwaitEarlierGrid)},
    {"{,std::,__}{sincos,sincospi,frexp,modf,remquo}{,f}",
     only(O::Overwrite, O::Writes)},
    {"curand*", only(O::Overwrite, O::Reads | O::Writes)},
    {"{nvcuda::wmma::fill_fragment,__models::forget}", only(O::Overwrite)},
    {"{tex{2,3}D{,Layered,gather}{,Lod,Grad},surf2DLayeredread}",
     only(O::Invent, O::Image)},
    {"surf1Dread", surface(1, O::Reads)},
    {"surf2Dread", surface(2, O::Reads | O::Image)},
    {"surf3Dread", surface(3, O::Reads | O::Image)},
    {"surf1Dwrite", surface(1, O::Writes)},
    {"surf2Dwrite", surface(2, O::Writes | O::Image)},
    {"surf3Dwrite", surface(3, O::Writes | O::Image)},
    {"surf1DLayeredwrite", surface(0, O::Writes)},
    {"surf{2DLayered,Cubemap{,Layered}}write",
     surface(0, O::Writes | O::Image)},
};

constexpr Row Accesses[] = {
    ATOMIC("Add", Add),
    ATOMIC("Sub", Sub),
    ATOMIC("Min", Min),
    ATOMIC("Max", Max),
    ATOMIC("And", And),
    ATOMIC("Or", Or),
    ATOMIC("Xor", Xor),
    ATOMIC("Inc", Increment),
    ATOMIC("Dec", Decrement),
    ATOMIC("Exch", Exchange),
    ATOMIC("CAS", CompareAndSwap),
    {"gpuAtomicAdd{,NoReturn}", atomic(Add, Scope::Device)},
    {"gpuAtomicMin", atomic(Min, Scope::Device)},
    {"gpuAtomicMax", atomic(Max, Scope::Device)},
    METHOD("load,operator T,operator bool", None, 0),
    METHOD("store,operator=", Exchange, O::Writes | O::GivesNew),
    METHOD("exchange", Exchange, 0),
    METHOD("compare_exchange_{weak,strong}", CompareAndSwap, O::Assigns),
    METHOD("fetch_add", Add, 0),
    METHOD("fetch_sub", Sub, 0),
    METHOD("fetch_min", Min, 0),
    METHOD("fetch_max", Max, 0),
    METHOD("fetch_and", And, 0),
    METHOD("fetch_or", Or, 0),
    METHOD("fetch_xor", Xor, 0),
    METHOD("operator+=,operator++", Add, O::GivesNew),
    METHOD("operator-=,operator--", Sub, O::GivesNew),
    METHOD("operator&=", And, O::GivesNew),
    METHOD("operator|=", Or, O::GivesNew),
    METHOD("operator^=", Xor, O::GivesNew),
    {"cuda::{,std::}atomic_ref::atomic_ref", only(O::Bind)},
    {"__ld{g,ca,cg,cs,lu}", only(O::Load)},
    {"__ldcv", only(O::Load, O::Volatile)},
    {"__st{cg,cs,wb,wt}", only(O::Store)},
    {"{std,cuda::std,thrust}::swap", only(O::Swap)},
    {"{,__builtin_,cuda::std::}mem{cpy,move}", only(O::CopyBytes)},
    {"{,__builtin_,cuda::std::}memset", only(O::FillBytes)},
    {"__cvta_generic_to_shared", only(O::ToShared)},
    {"__cvta_shared_to_generic", only(O::FromShared)},
    {"__cvta_{generic_to_global,global_to_generic}", compute(Convert)},
    {"{__pipeline_memcpy_async,__models::copy_async}", only(O::CopyAsync)},
    {"{__pipeline_commit,__models::commit_copies}", only(O::CommitCopies)},
    {"{__pipeline_wait_prior,__models::wait_for_copies}",
     only(O::WaitForCopies)},
    {"{cuda::memcpy_async,__models::copy_{alone,in_group}}",
     only(O::CopyUntracked)},
};

constexpr Row Meetings[] = {
    {"{__threadfence{,_system},cuda::{,std::}atomic_thread_fence}",
     only(O::Fence)},
    {"__threadfence_block", O{O::Fence, None, Scope::Block}},
    {"{__mbarrier_init,__models::init_phases}", phased(O::InitPhases)},
    {"__mbarrier_arrive", phased(O::ArriveInPhase, O::ByOne)},
    {"__mbarrier_arrive_and_drop",
     phased(O::ArriveInPhase, O::ByOne | O::Assigns)},
    {"{__pipeline_arrive_on,__models::end_copies_with}",
     phased(O::ArriveInPhase, O::Writes)},
    {"__models::arrive_in_phase", phased(O::ArriveInPhase)},
    {"__models::drop_out", phased(O::ArriveInPhase, O::Assigns)},
    {"{__mbarrier_{test,try}_wait{,_parity},__models::test_phase}",
     phased(O::TestPhase, O::Arrives)},
    {"__models::await_phase", phased(O::TestPhase)},
    {"__models::cluster_side", only(O::ClusterSide)},
    {"{__cluster_map_shared_rank,__models::map_to_peer}", only(O::MapToPeer)},
    {"__models::split_cluster_barrier",
     barrier(Scope::Cluster).with(O::InLibrary)},
    {"__syncthreads{,_block}", barrier(Scope::Block)},
    {"__syncthreads_count", barrier(Scope::Block, Add)},
    {"__syncthreads_and", barrier(Scope::Block, And)},
    {"__syncthreads_or", barrier(Scope::Block, Or)},
    {"__models::inner_barrier", barrier(Scope::Block).with(O::InLibrary)},
    {"__models::cluster_barrier", barrier(Scope::Cluster)},
    {"__models::grid_barrier", barrier(Scope::Device)},
    {"__models::split_grid_barrier", barrier(Scope::Device).with(O::InLibrary)},
    {"__barrier_sync{,_count}", only(O::NamedBarrier)},
    {"__syncwarp", only(O::SyncWarp)},
    {"{__shfl_sync,__models::shuffle}", shuffle(None)},
    {"__shfl_up_sync", shuffle(Up)},
    {"__shfl_down_sync", shuffle(Down)},
    {"__shfl_xor_sync", shuffle(Xor)},
    {"__all_sync", vote(And).with(O::OfTruth)},
    {"__any_sync", vote(Or).with(O::OfTruth)},
    {"__uni_sync", vote(Equal)},
    {"__ballot_sync", vote(Ballot)},
    {"__match_any_sync", vote(Match)},
    {"__match_all_sync", unmodelled(Scope::Warp)},
    {"__reduce_add_sync", vote(Add)},
    {"__reduce_min_sync", vote(Min)},
    {"__reduce_max_sync", vote(Max)},
    {"__reduce_and_sync", vote(And)},
    {"__reduce_or_sync", vote(Or)},
    {"__reduce_xor_sync", vote(Xor)},
    {"__activemask", only(O::ActiveMask)},
    // Code with these was written for devices whose warps ran in lockstep.
    {"__shfl", shuffle(None).with(O::Unmasked)},
    {"__shfl_up", shuffle(Up).with(O::Unmasked)},
    {"__shfl_down", shuffle(Down).with(O::Unmasked)},
    {"__shfl_xor", shuffle(Xor).with(O::Unmasked)},
    {"__all", vote(And).with(O::Unmasked | O::OfTruth)},
    {"__any", vote(Or).with(O::Unmasked | O::OfTruth)},
    {"__ballot", vote(Ballot).with(O::Unmasked)},
    {"__models::tile_sync", only(O::SyncWarp, O::InTile)},
    {"__models::tile_shuffle", shuffle(None).with(O::InTile)},
    {"__models::tile_shuffle_up", shuffle(Up).with(O::InTile)},
    {"__models::tile_shuffle_down", shuffle(Down).with(O::InTile)},
    {"__models::tile_shuffle_xor", shuffle(Xor).with(O::InTile)},
    {"__models::tile_ballot", vote(Ballot).with(O::InTile)},
    {"__models::tile_match", vote(Match).with(O::InTile)},
    {"__models::converge", only(O::Converge)},
    {"__models::computes_values", only(O::ComputesValues)},
    {"__models::needs_block", only(O::NeedsBlock)},
    {"__models::scratch", only(O::Scratch)},
    {"__models::undefine", only(O::Undefine)},
    {"__models::lend", only(O::UseStorage)},
    {"__models::read_bytes", only(O::UseStorage, O::Reads)},
    {"__models::write_bytes", only(O::UseStorage, O::Writes)},
    {"{__models::may_wait,__barrier*,__mbarrier*,__nvvm_bar*,__cluster_barrier*"
     ",cub::Block*::*,cooperative_groups::{"
     "invoke_one_broadcast,*_async,*scan_update,*sync,*wait*,*shfl*}}",
     unmodelled(Scope::Block)},
    {"{__models::may_wait_in_warp,nvcuda::wmma::*_sync,cub::{Warp*::*,Shuffle*}"
     "}",
     unmodelled(Scope::Warp)},
    {"{__models::unknown_index,cooperative_groups::*}",
     unmodelled(Scope::Thread)},
};

#undef STD
#undef REAL
#undef FAST
#undef ROUNDED
#undef HALF
#undef NARROW
#undef OPERATOR
#undef FUNCTOR
#undef INTEGER
#undef ATOMIC
#undef METHOD

/// LLVM's globs cannot nest braces, and would be tried one by one.
void expand(const std::string &Names,
            llvm::function_ref<void(llvm::StringRef)> Visit) {
  const size_t Open = Names.find('{');
  if (Open == std::string::npos)
    return Visit(Names);
  llvm::SmallVector<size_t> Cuts{Open};
  for (size_t I = Open + 1, Depth = 1; Depth > 0; ++I) {
    Depth += (Names[I] == '{') - (Names[I] == '}');
    if (Depth == 0 || (Depth == 1 && Names[I] == ','))
      Cuts.push_back(I);
  }
  for (const auto [From, To] : llvm::zip(Cuts, llvm::drop_begin(Cuts)))
    expand(Names.substr(0, Open) + Names.substr(From + 1, To - From - 1) +
               Names.substr(Cuts.back() + 1),
           Visit);
}

struct Table {
  Table() {
    for (const Row &Each : llvm::concat<const Row>(Arithmetic, Conversions,
                                                   Effects, Accesses, Meetings))
      expand(Each.Names.str(), [&](llvm::StringRef Name) {
        if (const auto [Before, After] = Name.split("\\*"); Before != Name)
          Exact.try_emplace((Before + "*" + After).str(), Each.Does);
        else if (!Name.contains('*'))
          Exact.try_emplace(Name, Each.Does);
        else
          Wild.emplace_back(llvm::cantFail(llvm::GlobPattern::create(
                                Patterns.emplace_back(Name))),
                            Each.Does);
      });
  }

  llvm::StringMap<O> Exact;
  std::deque<std::string> Patterns;
  std::vector<std::pair<llvm::GlobPattern, O>> Wild;
};

} // namespace

O operationNamed(llvm::StringRef Name) {
  static const Table Known;
  if (const auto Found = Known.Exact.find(Name); Found != Known.Exact.end())
    return Found->second;
  for (const auto &[Pattern, Does] : Known.Wild)
    if (Pattern.match(Name))
      return Does;
  return {};
}

std::optional<Format> formatOf(const ir::Type &Type) {
  const auto Bytes = static_cast<uint8_t>(Type.Bytes.value_or(0));
  switch (Type.Is) {
  case ir::Type::Boolean:
    return Format{Format::Boolean, 1};
  case ir::Type::Integer:
    if (Bytes > sizeof(uint64_t))
      return std::nullopt;
    return Format{Type.Width.Signed ? Format::Signed : Format::Unsigned, Bytes};
  case ir::Type::Real:
    // A kernel's `long double` is a double.
    return Bytes >= 8 ? Format{Format::Double, 8}
           : Bytes == 4
               ? Format{Format::Float, 4}
               : Format{Type.Name == "__bf16" ? Format::BFloat : Format::Half,
                        2};
  case ir::Type::Pointer:
  case ir::Type::Reference:
    return Format{};
  default:
    break;
  }
  const auto Named =
      llvm::StringSwitch<std::optional<Format>>(Type.Name)
          .Cases({"__half", "__half_raw", "c10::Half"}, Format{Format::Half, 2})
          .Cases({"__half2", "__half2_raw"}, Format{Format::Half, 2, 2})
          .Cases({"__nv_bfloat16", "__nv_bfloat16_raw", "c10::BFloat16"},
                 Format{Format::BFloat, 2})
          .Cases({"__nv_bfloat162", "__nv_bfloat162_raw"},
                 Format{Format::BFloat, 2, 2})
          .Case("float2", Format{Format::Float, 4, 2})
          .Default(std::nullopt);
  return Named && Named->size() == Type.Bytes ? Named : std::nullopt;
}

} // namespace launchlint
