#pragma once

#include <string_view>

#include "arena/v1/arena.pb.h"
#include "server/env/task.h"

// Checks on what clients send. Each throws an Error that says what to change.
namespace arena {

// A name is one short line of UTF-8 text. `what` says whose it is.
void CheckName(std::string_view what, std::string_view name);

// Returns the request with its defaults filled in.
v1::Start CheckStart(v1::Start start, const Task& task);

// Returns `earlier`, updated by `report`.
v1::Report MergeReport(v1::Report earlier, const v1::Report& report);

}  // namespace arena
