#pragma once

#include <fmt/format.h>

#include <memory>
#include <string_view>
#include <vector>

#include "arena/v1/arena.pb.h"
#include "server/env/catalog.h"

// Tasks and requests for the server's tests.
namespace arena {

// Two actions, and two cases that the context shows as [1, 0] or [0, 1].
inline std::shared_ptr<const Task> CuedTask(int rounds, std::string_view rules = "") {
  return LoadTask({"/cued.toml", fmt::format("name = 'cued'\nrounds = {}\nnoise_std = 1\n{}\n"
                                             "[cases]\nrewards = [[1, 2], [9, 7]]\ncued = true",
                                             rounds, rules)});
}

inline v1::Start RankedStart(std::uint32_t runs, std::uint32_t batch) {
  v1::Start start;
  start.set_task("cued");
  start.set_agent("tester");
  start.set_runs(runs);
  start.set_batch_size(batch);
  return start;
}

inline v1::Start PracticeStart(std::uint32_t runs, std::uint32_t batch) {
  v1::Start start = RankedStart(runs, batch);
  start.set_seed(7);
  return start;
}

inline v1::Act MakeAct(std::uint32_t first_round, const std::vector<std::uint32_t>& actions) {
  v1::Act act;
  act.set_first_round(first_round);
  act.mutable_actions()->Assign(actions.begin(), actions.end());
  return act;
}

}  // namespace arena
