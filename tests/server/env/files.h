#pragma once

#include <zlib.h>

#include <cstdint>
#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

namespace arena {

// A temporary folder for a test's data files.
class DataFolder {
 public:
  DataFolder() {
    std::string name = std::filesystem::temp_directory_path() / "arena-XXXXXX";
    if (mkdtemp(name.data()) == nullptr) throw std::runtime_error("cannot make " + name);
    path_ = name;
  }
  DataFolder(const DataFolder&) = delete;
  DataFolder& operator=(const DataFolder&) = delete;
  ~DataFolder() { std::filesystem::remove_all(path_); }

  const std::filesystem::path& path() const { return path_; }

  std::filesystem::path Write(std::string_view name, std::string_view contents) const {
    std::filesystem::remove(path_ / name);  // Some file systems flush a file that is overwritten.
    std::ofstream(path_ / name, std::ios::binary) << contents;
    return path_ / name;
  }

  std::filesystem::path WriteGzipped(std::string_view name, std::string_view contents) const {
    gzFile file = gzopen(Write(name, "").c_str(), "ab");
    gzfwrite(contents.data(), 1, contents.size(), file);
    gzclose(file);
    return path_ / name;
  }

 private:
  std::filesystem::path path_;
};

inline std::string Idx(const std::vector<std::uint32_t>& shape, std::string_view elements,
                       char type = 0x08) {
  std::string bytes = {0, 0, type, static_cast<char>(shape.size())};
  for (const std::uint32_t size : shape) {
    for (const int shift : {24, 16, 8, 0}) bytes += static_cast<char>(size >> shift);
  }
  return bytes.append(elements);
}

}  // namespace arena
