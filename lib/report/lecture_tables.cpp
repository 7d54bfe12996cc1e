#include "report/lecture_tables.h"

namespace abstrata {

std::set<std::string> print_lecture_tables(const Pool& /*pool*/, const Series& /*series*/,
                                           std::ostream& /*out*/) {
  return {};
}

}  // namespace abstrata
