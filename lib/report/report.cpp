#include "report/report.h"

#include <cerrno>
#include <cstring>
#include <fstream>
#include <functional>

#include "core/error.h"
#include "report/page.h"
#include "report/topic.h"
#include "system/files.h"
#include "system/output_files.h"

namespace abstrata {
namespace {

/// Whole or not at all. Waiting for the disk would take longer than all the rest.
void write_output(const std::filesystem::path& path,
                  const std::function<void(std::ostream&)>& write) {
  PendingFile pending(path);
  std::ofstream out(pending.path(), std::ios::binary);
  if (out) write(out);
  out.close();
  if (!out) fail("cannot write {}: {}", path.string(), std::strerror(errno));
  pending.publish_unsynced();
}

}  // namespace

std::filesystem::path write_report(const Pool& pool, const std::filesystem::path& folder) {
  const Measurements measurements = pool.read_measurements();
  FigureBook book{pool, measurements};
  for (const Topic& topic : all_topics()) {
    if (topic.figures != nullptr) topic.figures(book);
  }
  const std::vector<Figure>& figures = book.figures;
  const std::vector<Drawing> drawings = draw_figures(figures);

  const std::string page = "report.html";
  std::vector<std::string> names{page};
  for (const Figure& figure : figures)
    names.insert(names.end(), {figure.name + ".pdf", figure.name + ".svg", figure.name + ".csv"});
  const OutputFiles files(folder, names);
  const auto write = [&](const std::string& name, const std::function<void(std::ostream&)>& print) {
    files.write(name, [&](const auto& path) { write_output(path, print); });
  };
  for (size_t i = 0; i < figures.size(); ++i) {
    write(figures[i].name + ".pdf", [&](std::ostream& out) { out << drawings[i].pdf; });
    write(figures[i].name + ".svg", [&](std::ostream& out) { out << drawings[i].svg; });
    write(figures[i].name + ".csv", [&](std::ostream& out) { out << figure_csv(figures[i]); });
  }
  write(page, [&](std::ostream& out) { print_page(pool, measurements, figures, drawings, out); });
  return folder / page;
}

}  // namespace abstrata
