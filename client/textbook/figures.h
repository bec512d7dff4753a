#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <string>
#include <vector>

#include "client/report/plot.h"
#include "client/textbook/study.h"

// Functions that give a string give Markdown, and draw its pictures into the directory.
namespace arena::textbook {

enum class Measure : std::uint8_t { kReward, kOptimal };

// One line for each series, over at most the first `steps` steps.
PlotPanel CurvePanel(std::string title, const Findings& findings, const Comparison& comparison,
                     Measure measure, std::size_t steps = SIZE_MAX);

std::string Picture(const std::filesystem::path& directory, const std::string& name,
                    const std::vector<PlotPanel>& panels);

// Each series' mean reward, and how it stands in the last tenth of the steps.
std::string ComparisonTable(const Findings& findings, const Comparison& comparison);

// Figures 2.2 to 2.6.
std::string BookFigures(const Findings& findings, const std::filesystem::path& directory);

}  // namespace arena::textbook
