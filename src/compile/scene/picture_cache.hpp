// Textures that several scenes share, so that each is decoded and converted once.
#pragma once

#include <functional>
#include <map>
#include <memory>
#include <mutex>

#include "model/texture.hpp"

namespace shaderlens::live {

struct CachedPicture {
  Texture texture;
  bool has_own_levels = false;
};

/// For any number of threads.
class PictureCache {
 public:
  std::shared_ptr<const CachedPicture> find_or_make(const std::string& key,
                                                    const std::function<CachedPicture()>& make) {
    const std::scoped_lock lock(mutex_);
    std::shared_ptr<const CachedPicture>& picture = pictures_[key];
    if (!picture) {
      picture = std::make_shared<const CachedPicture>(make());
    }
    return picture;
  }

 private:
  std::mutex mutex_;
  std::map<std::string, std::shared_ptr<const CachedPicture>> pictures_;
};

}  // namespace shaderlens::live
