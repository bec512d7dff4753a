#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "arena/v1/arena.pb.h"
#include "client/core/params.h"

namespace arena {

// A small task with three actions, whose contexts all but name the one that pays 1.
struct ToyTask {
  static ToyTask Images();  // uint8, 6 x 5.
  static ToyTask Table();   // float32, on very different scales, and one column constant.
  static ToyTask NoContext();

  v1::TaskSpec spec;
  std::vector<std::byte> contexts;
  std::vector<std::uint32_t> best_actions;
};

struct Playthrough {
  std::vector<std::uint32_t> actions;
  std::vector<double> probabilities;
  std::map<std::string, double> metrics;
  double late_accuracy = 0;  // The share of best actions in the last quarter.
};

// Plays a registered agent through the task, in batches of its `batch` parameter.
Playthrough PlayToyTask(std::string_view agent, const ParamValues& params, const ToyTask& task,
                        int seed = 1);

}  // namespace arena
