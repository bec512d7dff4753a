#include "client/adaptive/gaps.h"

#include <algorithm>
#include <limits>

namespace arena::adaptive {
namespace {

// About how many rounds a running mean spans.
constexpr double kGroupWindow = 50;
constexpr double kOverallWindow = 200;

}  // namespace

void Gaps::Add(const VectorXd& means) {
  Index greedy = 0;
  const VectorXd gaps = means.maxCoeff(&greedy) - means.array();
  Group& group = groups_[greedy];
  if (group.count == 0) group.gaps = gaps;
  group.gaps += (gaps - group.gaps) / std::min(++group.count, kGroupWindow);

  const double window = std::min(++count_, kOverallWindow);
  mean_ += (gaps.sum() / static_cast<double>(gaps.size() - 1) - mean_) / window;
  mean_margin_ += (Margin(means) - mean_margin_) / window;
}

double Margin(VectorXd values) {
  Index best = 0;
  const double top = values.maxCoeff(&best);
  values(best) = std::numeric_limits<double>::lowest();
  return top - values.maxCoeff();
}

}  // namespace arena::adaptive
