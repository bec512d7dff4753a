#include "client/report/homework.h"

#include <fmt/format.h>

#include <algorithm>
#include <iterator>
#include <string>

#include "client/report/plot.h"
#include "client/report/sweep_report.h"

namespace arena {
namespace {

PlotPanel AgentPanel(std::span<const v1::Result> results, std::string_view agent) {
  std::vector<v1::Result> own;
  std::ranges::copy_if(results, std::back_inserter(own),
                       [&](const v1::Result& result) { return result.agent() == agent; });
  return RunningAveragePanel(own);
}

void DrawAgentPlot(const std::filesystem::path& directory, std::span<const v1::Result> results,
                   std::string_view agent, std::string_view method) {
  PlotPanel panel = AgentPanel(results, agent);
  panel.title = fmt::format("{} on {}, mean of {} runs", method, panel.title, results[0].runs());
  panel.lines.push_back(AgentPanel(results, "Rand").lines.front());
  panel.lines.back().reference = true;
  DrawPlot(directory / fmt::format("running_avg_{}.png", agent), {&panel, 1});
}

}  // namespace

std::vector<Experiment> HomeworkExperiments(std::uint32_t runs) {
  const std::string task = "mnist-switch";
  std::vector<Experiment> experiments = {{task, "Rand", {}, runs}, {task, "Greedy", {}, runs}};
  for (const char* eps : {"0.3", "0.1", "0.03", "0.01", "0.003", "0.001", "0"}) {
    experiments.push_back({task, "EG", {{"eps", eps}}, runs});
  }
  for (const char* lambda : {"2", "5", "10", "20", "50"}) {
    experiments.push_back({task, "BE", {{"lambda", lambda}}, runs});
  }
  return experiments;
}

void DrawHomeworkPlots(const std::filesystem::path& directory,
                       std::span<const v1::Result> results) {
  DrawAgentPlot(directory, results, "EG", "Epsilon-greedy");
  DrawAgentPlot(directory, results, "BE", "Boltzmann exploration");
}

}  // namespace arena
