#include "parquet/nesting_depth.hpp"

#include <thrift/protocol/TCompactProtocol.h>
#include <thrift/transport/TBufferTransports.h>

#include <vector>

#include "base/fail.hpp"
#include "parquet/limits.hpp"

namespace finetooth {
namespace {

namespace protocol = apache::thrift::protocol;
using Memory = apache::thrift::transport::TMemoryBuffer;
using Reader = protocol::TCompactProtocolT<Memory>;

// Field ids in parquet.thrift: FileMetaData.schema and SchemaElement.num_children.
constexpr int schema_field = 2;
constexpr int child_count_field = 5;
/// A group needs a name, a child count and an end mark.
constexpr std::size_t least_group_size = 5;

/// Moves to the value of the next field with this id and type; false at the end of the struct.
bool find_field(Reader& reader, int wanted_id, protocol::TType wanted_type) {
  std::string name;
  protocol::TType type{};
  for (std::int16_t id = 0; reader.readFieldBegin(name, type, id), type != protocol::T_STOP;) {
    if (id == wanted_id && type == wanted_type) return true;
    reader.skip(type);
  }
  return false;
}

}  // namespace

void check_nesting_depth(std::string_view footer, std::int32_t longest_list) {
  if (footer.size() < ScanLimits::deepest_nesting * least_group_size) return;
  // The buffer only observes these bytes.
  Reader reader(
      std::make_shared<Memory>(reinterpret_cast<std::uint8_t*>(const_cast<char*>(footer.data())),
                               footer.size()),
      0, longest_list);
  std::string name;
  reader.readStructBegin(name);
  if (!find_field(reader, schema_field, protocol::T_LIST)) return;
  protocol::TType element_type{};
  std::uint32_t elements = 0;
  reader.readListBegin(element_type, elements);
  if (elements <= ScanLimits::deepest_nesting) return;

  // For each group that is open, the children still to come. The root is one of them.
  std::vector<std::int32_t> awaited;
  for (; elements > 0; --elements) {
    std::int32_t children = 0;
    reader.readStructBegin(name);
    while (find_field(reader, child_count_field, protocol::T_I32)) reader.readI32(children);
    reader.readStructEnd();

    if (!awaited.empty()) --awaited.back();
    if (children > 0) awaited.push_back(children);
    if (awaited.size() > ScanLimits::deepest_nesting) {
      fail(ErrorKind::too_large, "the schema nests more than {} deep", ScanLimits::deepest_nesting);
    }
    while (!awaited.empty() && awaited.back() == 0) awaited.pop_back();
  }
}

}  // namespace finetooth
