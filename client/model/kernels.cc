#include "client/model/kernels.h"

#include <algorithm>
#include <array>
#include <cstddef>
#include <ranges>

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

// Computes kWidth vectors of one row of left * right in registers. Its terms are dealt over kChains
// partial sums.
template <std::size_t kWidth, std::size_t kChains, typename Left, typename Use>
HWY_INLINE void ProductBlock(const Left& left, std::size_t row, const MatrixView& right,
                             std::size_t column, const Use& use) {
  const auto factors = RowOf(left, row);
  std::array<std::array<Vector, kWidth>, kChains> sums{};
  const auto add_term = [&](std::size_t k, std::array<Vector, kWidth>& chain) HWY_ATTR {
    const Vector factor = hn::Set(kTag, factors.Value(k));
    const float* terms = right.data + factors.Column(k) * right.row_stride + column;
    for (std::size_t i = 0; i < kWidth; ++i) {
      chain[i] = hn::MulAdd(factor, hn::Load(kTag, terms + i * kLanes), chain[i]);
    }
  };
  std::size_t k = 0;
  for (; k + kChains <= factors.size; k += kChains) {
    for (std::size_t chain = 0; chain < kChains; ++chain) add_term(k + chain, sums[chain]);
  }
  for (; k < factors.size; ++k) add_term(k, sums[0]);
  HWY_UNROLL(8)
  for (std::size_t i = 0; i < kWidth; ++i) {
    for (std::size_t chain = 1; chain < kChains; ++chain) {
      sums[0][i] = hn::Add(sums[0][i], sums[chain][i]);
    }
    use(row, column + i * kLanes, sums[0][i]);
  }
}

// Computes the listed rows of left * right, from `column` on, and hands each vector to
// use(row, column, vector). It goes through strips of kWidth vectors and then ever narrower ones,
// all rows within each strip, which keeps that strip of `right` in the cache.
template <std::size_t kMaxChains, std::size_t kWidth = kSumsInFlight, typename Left, typename Rows,
          typename Use>
HWY_INLINE void Product(const Left& left, const Rows& rows, const MatrixView& right, const Use& use,
                        std::size_t column = 0) {
  constexpr std::size_t kChains = std::min(kMaxChains, kSumsInFlight / kWidth);
  for (; column + (kWidth - 1) * kLanes < right.columns; column += kWidth * kLanes) {
    for (const std::size_t row : rows) ProductBlock<kWidth, kChains>(left, row, right, column, use);
  }
  if constexpr (kWidth > 1) Product<kMaxChains, kWidth / 2>(left, rows, right, use, column);
}

template <typename Left>
void MultiplyRows(const Left left, const MatrixView right, Matrix& product) {
  float* const out = product.data();
  const std::size_t stride = product.stride();
  Product<4>(left, std::views::iota(std::size_t{0}, left.rows), right,
             [=](std::size_t row, std::size_t column, Vector sum)
                 HWY_ATTR { hn::Store(sum, kTag, out + row * stride + column); });
}

// A gradient's rows have few terms and overlap one another, so each needs only one chain.
template <typename Left>
void DescendRows(const Left left, const MatrixView right, std::span<const std::uint32_t> rows,
                 const UpdateRule rule, Weights& weights) {
  const Vector rate = hn::Set(kTag, rule.rate);
  const Vector epsilon = hn::Set(kTag, rule.epsilon);
  const Vector beta1 = hn::Set(kTag, static_cast<float>(UpdateRule::kBeta1));
  const Vector beta2 = hn::Set(kTag, static_cast<float>(UpdateRule::kBeta2));
  float* const values = weights.values.data();
  float* const gradient_sums = weights.gradient_sum.data();
  float* const square_sums = weights.square_sum.data();
  const std::size_t stride = weights.values.stride();

  const auto sgd = [&](std::size_t row, std::size_t column, Vector direction) HWY_ATTR {
    float* const value = values + row * stride + column;
    hn::Store(hn::NegMulAdd(rate, direction, hn::Load(kTag, value)), kTag, value);
  };
  const auto adam = [&](std::size_t row, std::size_t column, Vector gradient) HWY_ATTR {
    const std::size_t at = row * stride + column;
    const Vector sum = hn::MulAdd(beta1, hn::Load(kTag, gradient_sums + at), gradient);
    const Vector squares =
        hn::MulAdd(gradient, gradient, hn::Mul(beta2, hn::Load(kTag, square_sums + at)));
    hn::Store(sum, kTag, gradient_sums + at);
    hn::Store(squares, kTag, square_sums + at);
    sgd(row, column, hn::Div(sum, hn::Add(hn::Sqrt(squares), epsilon)));
  };
  if (rule.adam) {
    Product<1>(left, rows, right, adam);
  } else {
    Product<1>(left, rows, right, sgd);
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
