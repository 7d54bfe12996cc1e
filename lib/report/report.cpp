#include "report/report.h"

#include "core/files.h"
#include "core/threads.h"
#include "report/figures/families.h"
#include "report/output_folder.h"
#include "report/page.h"

namespace abstrata {

std::filesystem::path write_report(const Pool& pool, const std::filesystem::path& folder) {
  const Measurements measurements = pool.read_measurements();
  const std::vector<Figure> figures = describe_figures(pool, measurements);
  std::vector<Drawing> drawings(figures.size());
  parallel_for(figures.size(), [&](size_t i) { drawings[i] = draw_figure(figures[i]); });

  const std::string page = "report.html";
  std::vector<std::string> names{page};
  std::vector<std::string> contents{report_page(pool, measurements, figures, drawings)};
  for (size_t i = 0; i < figures.size(); ++i) {
    const std::string& name = figures[i].name;
    names.insert(names.end(), {name + ".pdf", name + ".svg", name + ".csv"});
    contents.insert(contents.end(), {drawings[i].pdf, drawings[i].svg, figure_csv(figures[i])});
  }
  claim_output_files(folder, names);
  for (size_t i = 0; i < names.size(); ++i) write_file(folder / names[i], contents[i]);
  return folder / page;
}

}  // namespace abstrata
