#include "client/adaptive/point_set.h"

#include <algorithm>
#include <limits>
#include <set>

namespace arena::adaptive {
namespace {

constexpr Index kQueriesAtOnce = 32;  // Their distances stay in the cache.
constexpr Index kScanWidth = 32;      // Most stretches this long are ruled out by their minimum.
constexpr float kRoundOff = 1e-5F;    // In a squared distance, as a share of the squared length.

// The `count` smallest distances above `floor`, in rising order.
std::vector<PointSet::Neighbor> Smallest(const VectorView& distances, float floor, Index count) {
  using Neighbor = PointSet::Neighbor;
  std::vector<Neighbor> nearest;
  float ceiling = std::numeric_limits<float>::infinity();
  for (Index first = 0; first < distances.size(); first += kScanWidth) {
    const Index width = std::min(kScanWidth, distances.size() - first);
    if (width == kScanWidth && distances.segment<kScanWidth>(first).minCoeff() >= ceiling) continue;
    for (Index point = first; point < first + width; ++point) {
      const float distance = distances(point);
      if (distance >= ceiling || distance <= floor) continue;
      if (std::ssize(nearest) == count) nearest.pop_back();
      nearest.insert(std::ranges::upper_bound(nearest, distance, {}, &Neighbor::squared_distance),
                     {.point = point, .squared_distance = distance});
      if (std::ssize(nearest) == count) ceiling = nearest.back().squared_distance;
    }
  }
  return nearest;
}

}  // namespace

PointSet::PointSet(const MatrixView& points, Index max_size) {
  std::set<std::vector<float>> seen;
  std::vector<Index> distinct;
  for (Index i = 0; i < points.cols() && std::ssize(distinct) < max_size; ++i) {
    const float* point = points.col(i).data();
    if (seen.emplace(point, point + points.rows()).second) distinct.push_back(i);
  }
  const Matrix kept = points(Eigen::placeholders::all, distinct).transpose();
  lifted_.resize(kept.rows(), kept.cols() + 2);
  lifted_ << kept, kept.rowwise().squaredNorm(), Vector::Ones(kept.rows());
}

Matrix PointSet::SquaredDistances(const MatrixView& queries) const {
  Matrix lifted(queries.rows() + 2, queries.cols());
  lifted << -2 * queries, Matrix::Ones(1, queries.cols()), queries.colwise().squaredNorm();
  return lifted_ * lifted;
}

std::vector<std::vector<PointSet::Neighbor>> PointSet::Nearest(const MatrixView& queries,
                                                               Index count) const {
  std::vector<std::vector<Neighbor>> nearest;
  for (Index first = 0; first < queries.cols(); first += kQueriesAtOnce) {
    const auto some = queries.middleCols(first, std::min(kQueriesAtOnce, queries.cols() - first));
    const Matrix distances = SquaredDistances(some);
    for (Index i = 0; i < some.cols(); ++i) {
      nearest.push_back(Smallest(distances.col(i), kRoundOff * some.col(i).squaredNorm(), count));
    }
  }
  return nearest;
}

}  // namespace arena::adaptive
