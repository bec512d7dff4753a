#include "client/report/files.h"

#include <cerrno>
#include <fstream>
#include <system_error>

#include "common/error.h"

namespace arena {

void WriteFile(const std::filesystem::path& path, std::string_view contents) {
  std::ofstream file(path, std::ios::binary);
  file << contents;
  file.close();
  if (!file) {
    throw InvalidArgument("cannot write {}: {}", path.string(),
                          std::generic_category().message(errno));
  }
}

}  // namespace arena
