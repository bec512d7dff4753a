#pragma once

#include <hwy/aligned_allocator.h>

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

namespace arena {

// A borrowed dense matrix with any strides, so that transposing it is free.
struct MatrixView {
  const float* data;
  std::size_t rows;
  std::size_t columns;
  std::size_t row_stride;
  std::size_t column_stride;

  MatrixView Rows(std::size_t first, std::size_t count) const {
    return {data + first * row_stride, count, columns, row_stride, column_stride};
  }

  MatrixView Transposed() const { return {data, columns, rows, column_stride, row_stride}; }
};

// A dense matrix, zero at first. Rows are aligned and padded with zeros to whole vectors of any
// width, so that no kernel needs a scalar tail.
class Matrix {
 public:
  static constexpr std::size_t kMaxLanes = 16;

  Matrix() = default;
  Matrix(std::size_t rows, std::size_t columns)
      : rows_(rows),
        columns_(columns),
        stride_(hwy::RoundUpTo(columns, kMaxLanes)),
        data_(rows * stride_) {}

  std::size_t rows() const { return rows_; }
  std::size_t columns() const { return columns_; }
  std::size_t stride() const { return stride_; }
  float* data() { return data_.data(); }
  const float* data() const { return data_.data(); }
  MatrixView View() const { return {data(), rows_, columns_, stride_, 1}; }

  std::span<float> operator[](std::size_t row) { return {data() + row * stride_, columns_}; }
  std::span<const float> operator[](std::size_t row) const {
    return {data() + row * stride_, columns_};
  }

  void SetRows(std::size_t rows) {
    rows_ = rows;
    data_.resize(rows * stride_);
  }

  // Takes as much of `source` as this matrix holds.
  void CopyFrom(const MatrixView& source) {
    for (std::size_t row = 0; row < rows_; ++row) {
      for (std::size_t column = 0; column < columns_; ++column) {
        (*this)[row][column] = source.data[row * source.row_stride + column * source.column_stride];
      }
    }
  }

 private:
  std::size_t rows_ = 0;
  std::size_t columns_ = 0;
  std::size_t stride_ = 0;
  hwy::AlignedVector<float> data_;
};

// Borrowed compressed sparse rows: row r holds the entries from starts[r] up to starts[r + 1].
struct SparseView {
  const std::uint32_t* starts;
  const std::uint32_t* columns;
  const float* values;
  std::size_t rows;
};

// Owns what a SparseView shows. `columns` and `values` may have spare room at their ends.
struct SparseMatrix {
  std::vector<std::uint32_t> starts{0};
  std::vector<std::uint32_t> columns;
  std::vector<float> values;

  std::size_t rows() const { return starts.size() - 1; }
  SparseView View() const { return {starts.data(), columns.data(), values.data(), rows()}; }
  void Clear() { starts.resize(1); }
};

}  // namespace arena
