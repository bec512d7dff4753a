#include <gmock/gmock.h>

#include <array>

#include "client/core/features.h"
#include "client/core/params.h"
#include "common/error.h"

namespace arena {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::ThrowsMessage;

Params Parse(const ParamValues& given) {
  const std::array specs = {NumberParam("eps", 0.03, "", 0, 1),
                            IntegerParam("batch", 16, "", 1, 99), FlagParam("baseline", true, ""),
                            ChoiceParam("optimizer", {"adam", "sgd"}, "")};
  return {specs, given};
}

TEST(Params, GivesEveryParameterOneSpelling) {
  const ParamValues canonical = {
      {"baseline", "false"}, {"batch", "16"}, {"eps", "0.1"}, {"optimizer", "sgd"}};
  EXPECT_EQ(Parse({{"EPS", "1e-1"}, {"baseline", "No"}, {"optimizer", "SGD"}}).values(), canonical);
}

TEST(Params, NamesWhatIsWrong) {
  EXPECT_THAT([] { Parse({{"epz", "1"}}); },
              ThrowsMessage<Error>(HasSubstr("baseline, batch, eps, optimizer")));
  EXPECT_THAT([] { Parse({{"eps", "nan"}}); }, ThrowsMessage<Error>(HasSubstr("from 0 to 1")));
  EXPECT_THAT([] { Parse({{"batch", "1.5"}}); }, ThrowsMessage<Error>(HasSubstr("whole number")));
}

TEST(FeatureReader, StandardizesWithAZeroDeviationAsOne) {
  v1::TaskSpec task;
  task.set_dtype("uint8");
  task.add_context_shape(2);
  for (const float mean : {10.F, 3.F}) task.add_feature_mean(mean);
  for (const float deviation : {4.F, 0.F}) task.add_feature_std(deviation);
  const std::array<std::uint8_t, 4> pixels = {18, 3, 2, 5};
  std::array<float, 4> features{};
  FeatureReader(task, FeatureReader::Scaling::kStandardized)
      .Read({1, 2, std::as_bytes(std::span(pixels))}, features);
  EXPECT_THAT(features, ElementsAre(2, 0, -2, 2));
}

}  // namespace
}  // namespace arena
