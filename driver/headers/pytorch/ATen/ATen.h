// Tensors. What their sizes and data are is in checks/library/Tensors.cpp.
#pragma once
#include <ATen/Dispatch.h>

namespace at {
template <class T> struct DefaultPtrTraits {};
template <class T> struct RestrictPtrTraits {};

template <class T, size_t N, template <class> class Traits = DefaultPtrTraits,
          class Index = int64_t>
struct TensorAccessor {
  T *data_;
  const Index *sizes_, *strides_;
  constexpr Index size(Index Axis) const { return sizes_[Axis]; }
  constexpr Index stride(Index Axis) const { return strides_[Axis]; }
  constexpr T *data() const { return data_; }
  constexpr decltype(auto) operator[](Index At) const {
    if constexpr (N == 1)
      return data_[strides_[0] * At];
    else
      return TensorAccessor<T, N - 1, Traits, Index>{data_ + strides_[0] * At,
                                                     sizes_ + 1, strides_ + 1};
  }
};

template <class T, size_t N, template <class> class Traits = DefaultPtrTraits,
          class Index = int64_t>
struct GenericPackedTensorAccessor {
  T *data_;
  Index sizes_[N], strides_[N];
  constexpr Index size(Index Axis) const { return sizes_[Axis]; }
  constexpr Index stride(Index Axis) const { return strides_[Axis]; }
  constexpr T *data() const { return data_; }
  constexpr decltype(auto) operator[](Index At) const {
    return TensorAccessor<T, N, Traits, Index>{data_, sizes_, strides_}[At];
  }
};
template <class T, size_t N, template <class> class Traits = DefaultPtrTraits>
using PackedTensorAccessor32 =
    GenericPackedTensorAccessor<T, N, Traits, int32_t>;
template <class T, size_t N, template <class> class Traits = DefaultPtrTraits>
using PackedTensorAccessor64 =
    GenericPackedTensorAccessor<T, N, Traits, int64_t>;
template <class T, size_t N, template <class> class Traits = DefaultPtrTraits,
          class Index = int64_t>
using PackedTensorAccessor = GenericPackedTensorAccessor<T, N, Traits, Index>;

struct DeprecatedTypeProperties {
  operator ScalarType() const;
  operator TensorOptions() const;
  ScalarType scalarType() const;
  bool is_cuda() const;
};

// A first or second argument in braces is a list of sizes.
#define __TAKES_ANY(name, qualifier)                                           \
  template <class... A> Tensor name(const A &...) qualifier;                   \
  template <class... A>                                                        \
  Tensor name(std::initializer_list<int64_t>, const A &...) qualifier;
#define __TAKES_SIZES(name, qualifier)                                         \
  template <class... A> Tensor name(IntArrayRef, const A &...) qualifier;

namespace indexing {
constexpr std::nullopt_t None = std::nullopt;
struct Slice {
  template <class... A> Slice(const A &...);
};
struct TensorIndex {
  template <class T> TensorIndex(const T &);
};
} // namespace indexing

struct Tensor {
  void *impl_ = nullptr;

  int64_t size(int64_t) const, stride(int64_t) const, numel() const,
      dim() const, ndimension() const, element_size() const, itemsize() const,
      nbytes() const, get_device() const, storage_offset() const;
  IntArrayRef sizes() const, strides() const;
  bool defined() const, is_cuda() const, is_cpu() const, is_sparse() const,
      is_complex() const, is_floating_point() const, requires_grad() const,
      is_pinned() const, is_same_size(const Tensor &) const,
      is_non_overlapping_and_dense() const,
      is_contiguous(MemoryFormat = MemoryFormat::Contiguous) const;
  ScalarType scalar_type() const, dtype() const;
  DeprecatedTypeProperties type() const;
  Device device() const;
  TensorOptions options() const;
  MemoryFormat suggest_memory_format() const;
  std::string toString() const;

  template <class T = void> T *data_ptr() const;
  template <class T = void> T *mutable_data_ptr() const;
  template <class T = void> const T *const_data_ptr() const;
  template <class T> T *data() const;
  template <class T> T item() const;
  Scalar item() const;
  template <class T, size_t N> TensorAccessor<T, N> accessor() const;
  template <class T, size_t N, template <class> class Traits = DefaultPtrTraits>
  PackedTensorAccessor32<T, N, Traits> packed_accessor32() const;
  template <class T, size_t N, template <class> class Traits = DefaultPtrTraits>
  PackedTensorAccessor64<T, N, Traits> packed_accessor64() const;
  template <class T, size_t N, template <class> class Traits = DefaultPtrTraits,
            class Index = int64_t>
  PackedTensorAccessor<T, N, Traits, Index> packed_accessor() const;

#define __SIZED(name) __TAKES_SIZES(name, const)
#define __ANY(name) __TAKES_ANY(name, const)
  // clang-format off
  __SIZED(view) __SIZED(reshape) __SIZED(expand) __SIZED(resize_) __SIZED(new_empty)
  __SIZED(new_zeros) __SIZED(new_ones) __SIZED(new_full)
  __ANY(contiguous) __ANY(clone) __ANY(detach) __ANY(to) __ANY(toType) __ANY(type_as)
  __ANY(cuda) __ANY(cpu) __ANY(zero_) __ANY(fill_) __ANY(copy_) __ANY(add_) __ANY(sub_)
  __ANY(mul_) __ANY(div_) __ANY(addmm_) __ANY(addmv_) __ANY(masked_fill_) __ANY(t)
  __ANY(transpose) __ANY(transpose_) __ANY(permute) __ANY(flatten) __ANY(squeeze)
  __ANY(unsqueeze) __ANY(select) __ANY(slice) __ANY(narrow) __ANY(index_select)
  __ANY(masked_select) __ANY(view_as) __ANY(expand_as) __ANY(resize_as_) __ANY(repeat)
  __ANY(sum) __ANY(mean) __ANY(cumsum) __ANY(max) __ANY(min) __ANY(abs) __ANY(sqrt)
  __ANY(nonzero) __ANY(argsort) __ANY(any) __ANY(all) __ANY(add) __ANY(mul) __ANY(div)
  __ANY(lt) __ANY(le) __ANY(gt) __ANY(ge) __ANY(eq) __ANY(ne) __ANY(clamp) __ANY(clamp_)
  __ANY(masked_fill) __ANY(gather) __ANY(scatter_) __ANY(unsqueeze_) __ANY(squeeze_)
  __ANY(sub) __ANY(neg) __ANY(exp) __ANY(log) __ANY(pow) __ANY(norm) __ANY(prod) __ANY(mm)
  __ANY(matmul) __ANY(bmm) __ANY(argmax) __ANY(argmin) __ANY(flip) __ANY(reshape_as)
  __ANY(index_add_) __ANY(index_fill_) __ANY(scatter_add_) __ANY(as_strided) __ANY(pin_memory)
  __ANY(uniform_) __ANY(normal_) __ANY(set_requires_grad) __ANY(repeat_interleave)
  template <class... A> std::vector<Tensor> split(const A &...) const;
  template <class... A> std::vector<Tensor> chunk(const A &...) const;
  template <class... A> std::tuple<Tensor, Tensor> topk(const A &...) const;
  template <class T> Tensor index_put_(std::initializer_list<indexing::TensorIndex>, const T &) const;
  Tensor index(std::initializer_list<indexing::TensorIndex>) const, operator-() const;
  template <class... A> std::tuple<Tensor, Tensor> sort(const A &...) const;
  // clang-format on
#undef __SIZED
#undef __ANY
  template <class T> Tensor operator[](const T &) const;
  template <class T> Tensor operator+(const T &) const;
  template <class T> Tensor operator-(const T &) const;
  template <class T> Tensor operator*(const T &) const;
  template <class T> Tensor operator/(const T &) const;
#define __RELATION(sign)                                                       \
  template <class T> Tensor operator sign(const T &) const;
  // clang-format off
  __RELATION(==) __RELATION(!=) __RELATION(<) __RELATION(<=) __RELATION(>) __RELATION(>=)
  __RELATION(&) __RELATION(|) __RELATION(%) __RELATION(+=) __RELATION(-=) __RELATION(*=) __RELATION(/=)
  // clang-format on
#undef __RELATION
};
using TensorBase = Tensor;
using TensorList = ArrayRef<Tensor>;

#define __SIZED(name) __TAKES_SIZES(name, )
#define __ANY(name) __TAKES_ANY(name, )
// clang-format off
__SIZED(empty) __SIZED(zeros) __SIZED(ones) __SIZED(full) __SIZED(rand) __SIZED(randn)
__ANY(empty_like) __ANY(zeros_like) __ANY(ones_like) __ANY(full_like) __ANY(arange)
__ANY(matmul) __ANY(mm) __ANY(bmm) __ANY(addmm) __ANY(sum) __ANY(cumsum) __ANY(cat)
__ANY(max) __ANY(min) __ANY(cumsum_out) __ANY(mm_out) __ANY(addmm_out) __ANY(sum_out)
__ANY(stack) __ANY(tensor) __ANY(mean) __ANY(where) __ANY(index_select) __ANY(nonzero)
__ANY(argsort) __ANY(rand_like) __ANY(randn_like) __ANY(randint) __ANY(eye) __ANY(linspace)
__ANY(matmul_out) __ANY(bmm_out) __ANY(index_select_out) __ANY(flatten) __ANY(transpose)
Tensor empty_strided(IntArrayRef, IntArrayRef, const TensorOptions & = {});
int64_t numel(const Tensor &);
std::tuple<Tensor, Tensor> max(const Tensor &, int), min(const Tensor &, int);
template <class... A> Tensor from_blob(void *, IntArrayRef, const A &...);
// clang-format on
#undef __SIZED
#undef __ANY
#undef __TAKES_SIZES
#undef __TAKES_ANY

using Type = DeprecatedTypeProperties;
struct NoGradGuard {};
std::ostream &operator<<(std::ostream &, const Tensor &);
std::optional<Device> device_of(const Tensor &);
TensorOptions CUDA(ScalarType);
struct TensorArg {
  TensorArg(const Tensor &, const char *, int);
};
using CheckedFrom = const char *;
void checkAllSameGPU(CheckedFrom, ArrayRef<TensorArg>);
void checkAllSameType(CheckedFrom, ArrayRef<TensorArg>);
void checkContiguous(CheckedFrom, const TensorArg &);
void checkDim(CheckedFrom, const TensorArg &, int64_t);
void checkSameGPU(CheckedFrom, const TensorArg &, const TensorArg &);
void checkAllContiguous(CheckedFrom, ArrayRef<TensorArg>);
struct Context {
  void alertNotDeterministic(const char *);
};
#define __SCALAR_FIRST(sign)                                                   \
  Tensor operator sign(const Scalar &, const Tensor &);
// clang-format off
__SCALAR_FIRST(+) __SCALAR_FIRST(-) __SCALAR_FIRST(*) __SCALAR_FIRST(/)
// clang-format on
#undef __SCALAR_FIRST

    namespace cuda::detail {
  template <class T, class Index> struct TensorInfo {
    T *data;
    Index sizes[25], strides[25];
    int dims;
    void reduceDim(int);
    int collapseDims(int = -1);
    bool isContiguous() const;
  };
  template <class T, class Index>
  TensorInfo<T, Index> getTensorInfo(const Tensor &);
  template <class T, class Index, int Dims> struct IndexToOffset {
    static constexpr Index get(Index rank, const TensorInfo<T, Index> &info) {
      Index offset = 0;
      for (int axis = (Dims < 0 ? info.dims : Dims) - 1; axis > 0; --axis) {
        offset += rank % info.sizes[axis] * info.strides[axis];
        rank /= info.sizes[axis];
      }
      return offset + rank * info.strides[0];
    }
  };
} // namespace cuda::detail

Context &globalContext();
} // namespace at
