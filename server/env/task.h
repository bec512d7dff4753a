#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <limits>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "arena/v1/arena.pb.h"
#include "common/crypto.h"

namespace arena {

using Action = std::uint16_t;

// Stands for the average over all actions, in the rounds that an agent left unplayed.
inline constexpr Action kRandomPlay = std::numeric_limits<Action>::max();

// The truth about one played round. Of this, the agent sees only `observed`.
struct Outcome {
  double observed;  // The reward, with noise.
  double expected;  // The chosen action's mean reward.
  double best;      // The highest mean reward of any action.
  double random;    // The mean reward of uniformly random play.
  double optimal;   // 1 for a best action, else 0; for kRandomPlay, the share of best actions.
  int phase;        // From 0. Every phase has at least one round in every run.
};

// One or more runs in lockstep. Each is one pass through a task's rounds: a pure function of the
// task, its key and its actions, whatever runs are beside it and however the rounds are cut into
// calls. Contexts and noise do not depend on the actions. Not thread-safe.
class Runs {
 public:
  virtual ~Runs() = default;

  // Writes the contexts of the next `count` rounds as [run][round], without advancing.
  virtual void Show(std::uint32_t count, std::span<std::byte> contexts) = 0;

  // Advances by whole rounds, laid out [round][run]. The caller checks the actions' range.
  virtual void Play(std::span<const Action> actions, std::span<Outcome> outcomes) = 0;
};

// A task file as it was read: enough to load the task again while its data files are unchanged.
struct TaskSource {
  std::filesystem::path path;  // Absolute.
  std::string text;
};

// An immutable, thread-safe problem. It must outlive its runs.
class Task {
 public:
  virtual ~Task() = default;

  virtual const v1::TaskSpec& spec() const = 0;
  virtual const TaskSource& source() const = 0;
  virtual int num_phases() const = 0;
  // The size of one context.
  virtual std::size_t context_bytes() const = 0;

  // One run for each key.
  virtual std::unique_ptr<Runs> NewRuns(const std::vector<Key>& keys) const = 0;
};

}  // namespace arena
