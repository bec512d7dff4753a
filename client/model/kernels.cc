#include "client/model/kernels.h"

#include <algorithm>
#include <array>
#include <cstddef>

// Vectors of unknown size cannot form arrays, and the other targets left out here add no
// instruction that these kernels use. Those CPUs run the next target down.
#define HWY_DISABLED_TARGETS                                                                     \
  (HWY_ALL_SVE | HWY_RVV | HWY_AVX10_2 | HWY_AVX3_SPR | HWY_AVX3_ZEN4 | HWY_AVX3_DL | HWY_SSE4 | \
   HWY_SSSE3)
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "client/model/kernels.cc"
#include <hwy/foreach_target.h>  // Compiles this file once more for each target.
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace arena::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;
using Tag = hn::CappedTag<float, Matrix::kMaxLanes>;
using Vector = hn::Vec<Tag>;
constexpr Tag kTag;
constexpr std::size_t kLanes = hn::MaxLanes(kTag);

// Independent sums that keep the multipliers busy while each waits for its last result.
constexpr std::size_t kSumsInFlight = 8;

// One row of a left factor, dense or sparse, as `size` pairs of column and value.
struct DenseRow {
  const float* values;
  std::size_t stride;
  std::size_t size;
  static std::size_t Column(std::size_t k) { return k; }
  float Value(std::size_t k) const { return values[k * stride]; }
};

struct SparseRow {
  const std::uint32_t* columns;
  const float* values;
  std::size_t size;
  std::size_t Column(std::size_t k) const { return columns[k]; }
  float Value(std::size_t k) const { return values[k]; }
};

HWY_INLINE DenseRow RowOf(const MatrixView& matrix, std::size_t row) {
  return {matrix.data + row * matrix.row_stride, matrix.column_stride, matrix.columns};
}

HWY_INLINE SparseRow RowOf(const SparseView& matrix, std::size_t row) {
  const std::size_t start = matrix.starts[row];
  return {matrix.columns + start, matrix.values + start, matrix.starts[row + 1] - start};
}

// Computes kWidth vectors of row * right, from `column` on, in registers, and hands each to
// use(column, vector). The terms are dealt over kChains partial sums.
template <std::size_t kWidth, std::size_t kChains, typename Row, typename Use>
HWY_INLINE void ProductBlock(const Row& row, const MatrixView& right, std::size_t column,
                             Use& use) {
  std::array<std::array<Vector, kWidth>, kChains> sums{};
  const auto add_term = [&](std::size_t k, std::array<Vector, kWidth>& chain) HWY_ATTR {
    const Vector factor = hn::Set(kTag, row.Value(k));
    const float* terms = right.data + row.Column(k) * right.row_stride + column;
    for (std::size_t i = 0; i < kWidth; ++i) {
      chain[i] = hn::MulAdd(factor, hn::Load(kTag, terms + i * kLanes), chain[i]);
    }
  };
  std::size_t k = 0;
  for (; k + kChains <= row.size; k += kChains) {
    for (std::size_t chain = 0; chain < kChains; ++chain) add_term(k + chain, sums[chain]);
  }
  for (; k < row.size; ++k) add_term(k, sums[0]);
  HWY_UNROLL(8)
  for (std::size_t i = 0; i < kWidth; ++i) {
    for (std::size_t chain = 1; chain < kChains; ++chain)
      sums[0][i] = hn::Add(sums[0][i], sums[chain][i]);
    use(column + i * kLanes, sums[0][i]);
  }
}

// Covers row * right, from `column` on, with blocks of kWidth vectors and then ever narrower ones.
template <bool kLongRow, std::size_t kWidth = 4, typename Row, typename Use>
HWY_INLINE void RowProduct(const Row& row, const MatrixView& right, Use use,
                           std::size_t column = 0) {
  for (; column + (kWidth - 1) * kLanes < right.columns; column += kWidth * kLanes) {
    ProductBlock<kWidth, kLongRow ? std::min<std::size_t>(4, kSumsInFlight / kWidth) : 1>(
        row, right, column, use);
  }
  if constexpr (kWidth > 1) RowProduct<kLongRow, kWidth / 2>(row, right, use, column);
}

template <typename Left>
void MultiplyRows(const Left left, const MatrixView right, Matrix& product) {
  for (std::size_t row = 0; row < left.rows; ++row) {
    float* out = product[row].data();
    RowProduct<true>(RowOf(left, row), right, [out](std::size_t column, Vector sum) HWY_ATTR {
      hn::Store(sum, kTag, out + column);
    });
  }
}

template <typename Left>
void DescendRows(const Left left, const MatrixView right, std::span<const std::uint32_t> rows,
                 const UpdateRule rule, Weights& weights) {
  const Vector rate = hn::Set(kTag, rule.rate);
  const Vector epsilon = hn::Set(kTag, rule.epsilon);
  const Vector beta1 = hn::Set(kTag, static_cast<float>(UpdateRule::kBeta1));
  const Vector beta2 = hn::Set(kTag, static_cast<float>(UpdateRule::kBeta2));
  float* values = weights.values.data();
  float* gradient_sums = weights.gradient_sum.data();
  float* square_sums = weights.square_sum.data();
  const std::size_t stride = weights.values.stride();
  for (const std::size_t row : rows) {
    RowProduct<false>(RowOf(left, row), right, [&](std::size_t column, Vector gradient) HWY_ATTR {
      const std::size_t at = row * stride + column;
      Vector direction = gradient;
      if (rule.adam) {
        const Vector sum = hn::MulAdd(beta1, hn::Load(kTag, gradient_sums + at), gradient);
        const Vector squares =
            hn::MulAdd(gradient, gradient, hn::Mul(beta2, hn::Load(kTag, square_sums + at)));
        hn::Store(sum, kTag, gradient_sums + at);
        hn::Store(squares, kTag, square_sums + at);
        direction = hn::Div(sum, hn::Add(hn::Sqrt(squares), epsilon));
      }
      hn::Store(hn::NegMulAdd(rate, direction, hn::Load(kTag, values + at)), kTag, values + at);
    });
  }
}

void MultiplyDense(const MatrixView& left, const Matrix& right, Matrix& product) {
  MultiplyRows(left, right.View(), product);
}

void MultiplySparse(const SparseView& left, const Matrix& right, Matrix& product) {
  MultiplyRows(left, right.View(), product);
}

void DescendDense(const MatrixView& left, const Matrix& right, std::span<const std::uint32_t> rows,
                  const UpdateRule& rule, Weights& weights) {
  DescendRows(left, right.View(), rows, rule, weights);
}

void DescendSparse(const SparseView& left, const Matrix& right, std::span<const std::uint32_t> rows,
                   const UpdateRule& rule, Weights& weights) {
  DescendRows(left, right.View(), rows, rule, weights);
}

void AppendNonZeros(std::span<const float> dense, std::span<const float> offset,
                    SparseMatrix& sparse) {
  constexpr hn::RebindToUnsigned<Tag> kIndexTag;
  std::size_t end = sparse.starts.back();
  const std::size_t room = std::max(sparse.values.size(), end + dense.size() + kLanes);
  sparse.columns.resize(room);
  sparse.values.resize(room);
  for (std::size_t column = 0; column < dense.size(); column += kLanes) {
    const std::size_t left = dense.size() - column;
    const Vector difference =
        hn::Sub(hn::LoadN(kTag, &dense[column], left), hn::LoadN(kTag, &offset[column], left));
    const auto keep = hn::Ne(difference, hn::Zero(kTag));
    hn::CompressStore(hn::Iota(kIndexTag, column), hn::RebindMask(kIndexTag, keep), kIndexTag,
                      &sparse.columns[end]);
    end += hn::CompressStore(difference, keep, kTag, &sparse.values[end]);
  }
  sparse.starts.push_back(static_cast<std::uint32_t>(end));
}

}  // namespace
}  // namespace arena::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace arena {

HWY_EXPORT(MultiplyDense);
HWY_EXPORT(MultiplySparse);
HWY_EXPORT(DescendDense);
HWY_EXPORT(DescendSparse);
HWY_EXPORT(AppendNonZeros);

void Multiply(const MatrixView& left, const Matrix& right, Matrix& product) {
  HWY_DYNAMIC_DISPATCH(MultiplyDense)(left, right, product);
}

void Multiply(const SparseView& left, const Matrix& right, Matrix& product) {
  HWY_DYNAMIC_DISPATCH(MultiplySparse)(left, right, product);
}

void Descend(const MatrixView& left, const Matrix& right, std::span<const std::uint32_t> rows,
             const UpdateRule& rule, Weights& weights) {
  HWY_DYNAMIC_DISPATCH(DescendDense)(left, right, rows, rule, weights);
}

void Descend(const SparseView& left, const Matrix& right, std::span<const std::uint32_t> rows,
             const UpdateRule& rule, Weights& weights) {
  HWY_DYNAMIC_DISPATCH(DescendSparse)(left, right, rows, rule, weights);
}

void AppendDifference(std::span<const float> dense, std::span<const float> offset,
                      SparseMatrix& sparse) {
  HWY_DYNAMIC_DISPATCH(AppendNonZeros)(dense, offset, sparse);
}

std::vector<std::int64_t> KernelTargets() { return hwy::SupportedAndGeneratedTargets(); }

}  // namespace arena
#endif
