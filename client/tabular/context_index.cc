#include "client/tabular/context_index.h"

#include <functional>
#include <string_view>

#include "client/core/features.h"
#include "common/error.h"

namespace arena {

ContextIndex::ContextIndex(const v1::TaskSpec& task) : width_(ContextBytes(task)) {}

std::size_t ContextIndex::Look(std::span<const std::byte> context) {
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
