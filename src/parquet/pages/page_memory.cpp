#include "parquet/pages/page_memory.hpp"

#include <algorithm>

#include "base/fail.hpp"
#include "base/printable.hpp"

namespace finetooth {

PageMemory::PageMemory(const ScanLimits& limits, std::mutex& large_page_turn)
    : limits_(limits), large_page_turn_(large_page_turn, std::defer_lock) {}

void PageMemory::end_chunk() {
  for (Slot& slot : slots_) slot.buffer.release_if_over(limits_.kept_page());
  if (large_page_turn_) large_page_turn_.unlock();
}

void PageMemory::admit(std::uint64_t size) {
  if (size > limits_.largest_page) {
    // Arrow rounds up what it asks for.
    if (size - Buffer::alignment >= stated_size_) {
      fail(ErrorKind::corrupt, "a page claims {} in a column chunk of {}; the limit is {}",
           byte_size(size), byte_size(stated_size_), byte_size(limits_.largest_page));
    }
    fail(ErrorKind::too_large,
         "a page has {}; the limit is {} (a third of --memory-limit, at most 1 GiB)",
         byte_size(size), byte_size(limits_.largest_page));
  }
  if (size > limits_.ordinary_page && !large_page_turn_) large_page_turn_.lock();
}

// Arrow lets exceptions from these pass, and has changed nothing by then.
arrow::Status PageMemory::Allocate(std::int64_t size, std::int64_t /*alignment*/,
                                   std::uint8_t** out) {
  admit(size);
  auto idle = std::ranges::find(slots_, false, &Slot::in_use);
  Slot& slot = idle != slots_.end() ? *idle : slots_.emplace_back();
  *out = slot.buffer.reserve<std::uint8_t>(size);
  slot.in_use = true;
  return arrow::Status::OK();
}

arrow::Status PageMemory::Reallocate(std::int64_t old_size, std::int64_t new_size,
                                     std::int64_t /*alignment*/, std::uint8_t** data) {
  admit(new_size);
  Buffer& buffer = slot_of(*data).buffer;
  *data = reinterpret_cast<std::uint8_t*>(buffer.grow(new_size, std::min(old_size, new_size)));
  return arrow::Status::OK();
}

void PageMemory::Free(std::uint8_t* data, std::int64_t /*size*/, std::int64_t /*alignment*/) {
  slot_of(data).in_use = false;
}

PageMemory::Slot& PageMemory::slot_of(const std::uint8_t* data) {
  return *std::ranges::find(slots_, reinterpret_cast<const char*>(data),
                            [](const Slot& slot) { return slot.buffer.data(); });
}

}  // namespace finetooth
