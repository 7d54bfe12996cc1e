#include "results/csv.h"

#include <fmt/format.h>

#include "text/escaping.h"

namespace abstrata {

void print_csv(const Measurements& measurements, std::ostream& out) {
  out << "data,variant,seed,layer,width,item,quantity,value,error,flag\n";
  for (const auto& [place, scalars] : measurements.scalars) {
    const std::string where =
        fmt::format("{},{},{},{},{}", csv_text(place.data), csv_text(place.variant), place.seed,
                    place.layer, place.width);
    for (const Scalar& scalar : scalars) {
      out << fmt::format("{},{},{},{},{},{}\n", where, csv_text(scalar.item),
                         csv_text(scalar.quantity), csv_number(scalar.value),
                         csv_number(scalar.error), flag_name(scalar.flag));
    }
  }
}

}  // namespace abstrata
