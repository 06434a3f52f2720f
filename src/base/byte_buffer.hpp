#pragma once

#include <algorithm>
#include <cstring>
#include <memory>
#include <string_view>
#include <utility>

namespace finetooth {

/// Vector loops may read this many bytes past the end of their text.
inline constexpr std::size_t read_slack = 128;

/// Growing bytes that, unlike a string's, are never zeroed and always have read_slack after them.
class ByteBuffer {
 public:
  ByteBuffer() = default;
  explicit ByteBuffer(std::string_view bytes) { append(bytes); }
  ByteBuffer(ByteBuffer&& other) noexcept { *this = std::move(other); }
  ByteBuffer& operator=(ByteBuffer&& other) noexcept {
    std::swap(bytes_, other.bytes_);
    std::swap(size_, other.size_);
    std::swap(capacity_, other.capacity_);
    return *this;
  }

  char* data() { return bytes_.get(); }
  std::size_t size() const { return size_; }
  std::size_t capacity() const { return capacity_; }
  bool empty() const { return size_ == 0; }
  std::string_view view() const { return {bytes_.get(), size_}; }

  /// The end, with space for this many more bytes. Set the size after writing them.
  char* room_for(std::size_t more) {
    if (size_ + more >= capacity_) grow(size_ + more + 1);
    return bytes_.get() + size_;
  }
  void set_size(std::size_t size) { size_ = size; }
  void set_end(const char* end) { size_ = end - bytes_.get(); }
  void clear() { size_ = 0; }

  void append(std::string_view more) {
    std::copy(more.begin(), more.end(), room_for(more.size()));
    size_ += more.size();
  }
  void append(char byte) {
    *room_for(1) = byte;
    ++size_;
  }
  template <class Plain>
  void append_raw(const Plain& value) {
    std::memcpy(room_for(sizeof value), &value, sizeof value);
    size_ += sizeof value;
  }
  void assign(std::string_view bytes) {
    clear();
    append(bytes);
  }

 private:
  [[gnu::noinline]] void grow(std::size_t needed) {
    const std::size_t capacity = std::max(needed, 2 * capacity_);
    auto larger = std::make_unique_for_overwrite<char[]>(capacity + read_slack);
    std::copy_n(bytes_.get(), size_, larger.get());
    bytes_ = std::move(larger);
    capacity_ = capacity;
  }

  std::unique_ptr<char[]> bytes_;
  std::size_t size_ = 0;
  std::size_t capacity_ = 0;
};

/// The inverse of append_raw, which moves `bytes` past the value.
template <class Plain>
Plain take_raw(std::string_view& bytes) {
  Plain value;
  std::memcpy(&value, bytes.data(), sizeof value);
  bytes.remove_prefix(sizeof value);
  return value;
}

template <class Plain>
std::string_view raw_bytes(const Plain& value) {
  return {reinterpret_cast<const char*>(&value), sizeof value};
}

}  // namespace finetooth
