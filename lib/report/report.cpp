#include "report/report.h"

#include "report/output_folder.h"
#include "report/page.h"
#include "report/topic.h"

namespace abstrata {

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
  claim_output_files(folder, names);
  for (size_t i = 0; i < figures.size(); ++i) {
    const auto write = [&](const char* suffix, const std::string& content) {
      write_output(folder / (figures[i].name + suffix), [&](std::ostream& out) { out << content; });
    };
    write(".pdf", drawings[i].pdf);
    write(".svg", drawings[i].svg);
    write(".csv", figure_csv(figures[i]));
  }
  write_output(folder / page,
               [&](std::ostream& out) { print_page(pool, measurements, figures, drawings, out); });
  return folder / page;
}

}  // namespace abstrata
