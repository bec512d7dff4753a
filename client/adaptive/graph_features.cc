#include "client/adaptive/graph_features.h"

#include <algorithm>
#include <cmath>
#include <vector>

#include "client/adaptive/subspace_iteration.h"

namespace arena::adaptive {
namespace {

constexpr Index kMaxNeighbors = 8;
constexpr Index kNodesPerFunction = 4;
constexpr float kSharpness = 1.5F;  // How fast a link weakens beyond the nearest one.
constexpr float kRoughnessExponent = 1.75F;
constexpr float kLeastRoughness = 1e-3F;  // Eigenvalues are known no better than this.

// An entry of a sparse matrix.
struct Link {
  Index node = 0;
  Index point = 0;
  float weight = 0;
};

// Links each point to its nearest nodes, with weights that sum to 1.
std::vector<Link> LinksTo(const PointSet& nodes, const MatrixView& points) {
  // In a small graph, many neighbours would reach across clusters.
  const Index count = std::clamp<Index>(std::lround(std::log2(nodes.size())) - 2, 2, kMaxNeighbors);
  std::vector<Link> links;
  for (Index point = 0; const auto& nearest : nodes.Nearest(points, count)) {
    const auto weight = [&](const PointSet::Neighbor& neighbor) {
      return std::exp(-kSharpness * neighbor.squared_distance / nearest[0].squared_distance);
    };
    float total = 0;
    for (const auto& neighbor : nearest) total += weight(neighbor);
    for (const auto& neighbor : nearest) {
      links.push_back({.node = neighbor.point, .point = point, .weight = weight(neighbor) / total});
    }
    ++point;
  }
  return links;
}

// Each point's column is the weighted sum of the columns of the nodes linked to it.
Matrix Gather(const Matrix& at_nodes, const std::vector<Link>& links, Index num_points) {
  Matrix sums = Matrix::Zero(at_nodes.rows(), num_points);
  for (const Link& link : links) sums.col(link.point) += link.weight * at_nodes.col(link.node);
  return sums;
}

}  // namespace

GraphFeatures::GraphFeatures(const MatrixView& points, Index count, Index clusters)
    : nodes_(points, points.cols()) {
  const Index size = nodes_.size();
  count = std::min(count, size / kNodesPerFunction);
  if (count == 0) return;

  const std::vector<Link> links = LinksTo(nodes_, nodes_.points());
  Vector degree = Vector::Ones(size);
  for (const Link& link : links) degree(link.node) += link.weight;
  const Vector scale = degree.cwiseSqrt().cwiseInverse();
  // Multiplies by 2 I - L, where L is the normalised Laplacian of the symmetrised links.
  const auto smooth = [&](const Matrix& rows) {
    Matrix product = rows;
    for (const auto& [node, point, weight] : links) {
      const float entry = weight * scale(node) * scale(point);
      product.col(point) += entry * rows.col(node);
      product.col(node) += entry * rows.col(point);
    }
    return product;
  };
  const Eigenpairs smoothest = LeadingEigenpairs(smooth, size, count);

  const Eigen::ArrayXf roughness = (2 - smoothest.values.array()).max(kLeastRoughness);
  const float typical = roughness(std::min(clusters, roughness.size()) - 1);
  const Vector weights = (1 + roughness / typical).pow(-kRoughnessExponent);
  functions_ = weights.asDiagonal() *
               (scale.asDiagonal() * smoothest.vectors).colwise().normalized().transpose();
  at_nodes_ = Gather(functions_, links, size);
}

Matrix GraphFeatures::operator()(const MatrixView& points) const {
  if (functions_.size() == 0) return Matrix::Zero(0, points.cols());
  return Gather(functions_, LinksTo(nodes_, points), points.cols());
}

Matrix GraphFeatures::AtFitted(const MatrixView& points) const {
  return at_nodes_.cols() == points.cols() ? at_nodes_ : (*this)(points);
}

}  // namespace arena::adaptive
