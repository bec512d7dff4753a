#include "client/tabular/context_index.h"

#include <functional>
#include <string_view>

#include "client/core/features.h"
#include "common/error.h"

namespace arena {

ContextIndex::ContextIndex(const v1::TaskSpec& task) : width_(ContextBytes(task)) {}

std::size_t ContextIndex::Number(const ContextBatch& contexts, std::size_t round) {
  const std::span<const std::byte> context = contexts.data.subspan(round * width_, width_);
  const std::string_view bytes(reinterpret_cast<const char*>(context.data()), context.size());
  const auto entry = numbers_.try_emplace(std::hash<std::string_view>()(bytes), numbers_.size());
  if (numbers_.size() > kMaxDistinctContexts) {
    throw InvalidArgument(
        "this agent keeps a table for each distinct context, and the task has more than {}; "
        "choose one that generalises across contexts, such as EG",
        kMaxDistinctContexts);
  }
  return entry.first->second;
}

}  // namespace arena
