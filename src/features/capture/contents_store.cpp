#include "features/capture/contents_store.hpp"

#include "model/packing.hpp"
#include "shaderlens/diagnostic.hpp"

namespace shaderlens::capture {

ContentsStore::ContentsStore(std::filesystem::path path)
    : path_(std::move(path)),
      file_(path_, std::ios::binary | std::ios::in | std::ios::out | std::ios::trunc) {}

uint64_t ContentsStore::add(std::string_view bytes) {
  const uint64_t number = contents_number(bytes);
  if (!places_.contains(number)) {
    const std::string packed = pack(bytes);
    file_ << packed;
    places_[number] = {std::exchange(end_, end_ + packed.size()), packed.size()};
    bytes_ += bytes.size();
  }
  return number;
}

std::string ContentsStore::packed(uint64_t number) {
  const auto [offset, size] = places_.at(number);
  std::string bytes(size, '\0');
  if (!file_.seekg(static_cast<std::streamoff>(offset)).read(bytes.data(), std::ssize(bytes))) {
    throw Error(Status::ToolFailed,
                "cannot keep the inputs here; is the disk full? TMPDIR names another folder",
                path_);
  }
  return bytes;
}

}  // namespace shaderlens::capture
