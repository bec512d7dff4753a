#pragma once

#include <span>
#include <string_view>

namespace arena {

struct PageFile {
  std::string_view path;  // As in a URL.
  std::string_view content_type;
  std::string_view text;
};

// The bundled page. bundle.mjs writes the definition at build time.
std::span<const PageFile> PageFiles();

}  // namespace arena
