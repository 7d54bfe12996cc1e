#include "plot/gnuplot.h"

#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstring>
#include <fstream>

#include "core/error.h"
#include "plot/layout.h"
#include "system/files.h"
#include "system/threads.h"
#include "text/escaping.h"

namespace abstrata {
namespace {

/// Bounds the length of a command line.
constexpr size_t most_figures_a_process = 100;

/// No shell is involved, and the user's ~/.gnuplot is not read.
void run_gnuplot(std::vector<std::string> scripts, const std::filesystem::path& log) {
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
  posix_spawn_file_actions_addopen(&actions, STDERR_FILENO, log.c_str(), O_WRONLY | O_CREAT, 0600);
  std::string program = "gnuplot";
  std::string option = "--default-settings";
  std::vector<char*> words{program.data(), option.data()};
  for (std::string& script : scripts) words.push_back(script.data());
  words.push_back(nullptr);
  pid_t child = 0;
  const int error = posix_spawnp(&child, words[0], &actions, nullptr, words.data(), environ);
  posix_spawn_file_actions_destroy(&actions);
  if (error != 0) {
    refuse(
        "cannot run gnuplot, which draws the figures: {}. Put it on PATH: 'apt install "
        "gnuplot-nox', 'conda install -c conda-forge gnuplot' or 'module load gnuplot'.",
        std::strerror(error));
  }
  int status = 0;
  if (waitpid(child, &status, 0) == child && status == 0) return;
  const std::string said = read_file(log);
  fail(
      "gnuplot could not draw the figures. It must be version 5.4 or later, built with cairo. It "
      "said:\n{}",
      said.substr(said.size() - std::min<size_t>(said.size(), 400)));
}

/// Makes `folder` with a script that draws into it, and returns the script's path.
std::string write_script(const std::string& script, const std::filesystem::path& folder) {
  std::filesystem::create_directory(folder);
  std::ofstream out(folder / "script");
  out << "reset\ncd " << gnuplot_string(folder.string()) << '\n' << script << std::flush;
  if (!out) fail("cannot write in {}: {}", folder.string(), std::strerror(errno));
  return folder / "script";
}

Drawing read_drawing(const Figure& figure, const std::filesystem::path& folder) {
  Drawing drawing{read_file(folder / "figure.pdf"), read_file(folder / "figure.svg")};
  // Browsers would blur the cells of a picture.
  drawing.svg.insert(drawing.svg.find("<svg") + 4, " style=\"image-rendering:pixelated\"");
  if (figure.opens_page) drawing.stacked_svg = read_file(folder / "stacked/figure.svg");
  return drawing;
}

}  // namespace

std::vector<Drawing> draw_figures(std::span<const Figure> figures) {
  const TemporaryFolder temporary;
  const std::filesystem::path folder = std::filesystem::absolute(temporary.path());
  // Starting gnuplot takes longer than drawing a figure, so each process draws many.
  const size_t processes =
      std::min(figures.size(), thread_count() + figures.size() / most_figures_a_process);
  parallel_for(processes, [&](size_t process) {
    std::vector<std::string> scripts;
    for (size_t i = process; i < figures.size(); i += processes) {
      const Figure& figure = figures[i];
      scripts.push_back(write_script(gnuplot_script(figure), folder / figure.name));
      if (figure.opens_page)
        scripts.push_back(
            write_script(gnuplot_script(figure, true), folder / figure.name / "stacked"));
    }
    run_gnuplot(scripts, folder / fmt::format("{}.log", process));
  });
  std::vector<Drawing> drawings;
  for (const Figure& figure : figures)
    drawings.push_back(read_drawing(figure, folder / figure.name));
  return drawings;
}

}  // namespace abstrata
