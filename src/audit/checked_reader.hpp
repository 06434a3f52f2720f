// Reads what cereal's PortableBinaryOutputArchive writes. cereal's own reader allocates whatever a
// length claims, and takes any byte for a bool.
#pragma once

#include <cereal/archives/portable_binary.hpp>

#include <bit>
#include <cstdint>
#include <string_view>

namespace finetooth {

class CheckedReader : public cereal::InputArchive<CheckedReader, cereal::AllowEmptyClassElision> {
 public:
  explicit CheckedReader(std::string_view bytes) : InputArchive(this), rest_(bytes) {
    static_assert(std::endian::native == std::endian::little);
    std::uint8_t is_little_endian = 0;
    take(&is_little_endian, 1);
    expect(is_little_endian == 1);
  }

  static void expect(bool is_sound) {
    if (!is_sound) throw cereal::Exception("the bytes are not sound");
  }

  std::size_t bytes_left() const { return rest_.size(); }

  void take(void* into, std::size_t size) {
    expect(size <= rest_.size());
    rest_.remove_prefix(rest_.copy(static_cast<char*>(into), size));
  }

 private:
  std::string_view rest_;
};

template <class Number>
  requires std::is_arithmetic_v<Number>
void load(CheckedReader& in, Number& number) {
  if constexpr (std::is_same_v<Number, bool>) {
    std::uint8_t byte = 0;
    in.take(&byte, 1);
    CheckedReader::expect(byte <= 1);
    number = byte == 1;
  } else {
    in.take(&number, sizeof number);
  }
}

/// Every element takes at least a byte.
template <class Size>
void load(CheckedReader& in, cereal::SizeTag<Size>& tag) {
  in(tag.size);
  CheckedReader::expect(tag.size <= in.bytes_left());
}

template <class Pointer>
void load(CheckedReader& in, cereal::BinaryData<Pointer>& bytes) {
  in.take(bytes.data, bytes.size);
}

template <class Value>
void load(CheckedReader& in, cereal::NameValuePair<Value>& named) {
  in(named.value);
}

}  // namespace finetooth

template <>
struct cereal::traits::detail::get_output_from_input<finetooth::CheckedReader> {
  using type = PortableBinaryOutputArchive;
};
