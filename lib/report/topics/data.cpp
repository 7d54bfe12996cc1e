// The data sets, as they were used.

#include "quantities/data.h"
#include "report/topic.h"

namespace abstrata {
namespace {

void add_data_exports(Exports& exports) {
  exports.add_bits(data::states);
  exports.add(data::labels, data::column_names);
}

const Registered<Topic> data_topic([] { return Topic{.order = 10, .exports = add_data_exports}; });

}  // namespace
}  // namespace abstrata
