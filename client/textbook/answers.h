#pragma once

#include <filesystem>
#include <string>

#include "client/textbook/study.h"

namespace arena::textbook {

// Markdown for exercises 2.1 to 2.10, whose pictures it draws into the directory. Each number comes
// from the findings, or from the estimators and link functions that the agents use.
std::string Answers(const Findings& findings, const std::filesystem::path& directory);

}  // namespace arena::textbook
