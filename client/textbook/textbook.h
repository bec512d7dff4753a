#pragma once

#include <cstdint>
#include <filesystem>
#include <span>
#include <string>
#include <vector>

#include "arena/v1/arena.pb.h"
#include "client/report/experiment.h"

// A report on chapter 2 of Sutton and Barto's "Reinforcement Learning: An Introduction".
namespace arena {

// What the report needs: `runs` of each setting in a figure, and a quarter of that in an exercise.
std::vector<Experiment> TextbookExperiments(std::uint32_t runs);

// Writes report.md and its pictures, and gives the report's text. There is one result for each of
// the experiments.
std::string WriteTextbook(const std::filesystem::path& directory,
                          std::span<const Experiment> experiments,
                          std::span<const v1::Result> results);

}  // namespace arena
