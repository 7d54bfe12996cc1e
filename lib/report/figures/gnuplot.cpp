#include "report/figures/gnuplot.h"

#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <cstring>
#include <fstream>

#include "core/error.h"
#include "core/files.h"
#include "report/escaping.h"
#include "report/figures/layout.h"

namespace abstrata {
namespace {

/// Returns whether it succeeded. No shell is involved, and the user's ~/.gnuplot is not read.
bool run_gnuplot(std::string script, const std::filesystem::path& log) {
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
  posix_spawn_file_actions_addopen(&actions, STDERR_FILENO, log.c_str(), O_WRONLY | O_CREAT, 0600);
  std::string program = "gnuplot";
  std::string option = "--default-settings";
  const std::array<char*, 4> words{program.data(), option.data(), script.data(), nullptr};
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
  return waitpid(child, &status, 0) == child && status == 0;
}

}  // namespace

Drawing draw_figure(const Figure& figure) {
  const TemporaryFolder temporary;
  const std::filesystem::path folder = std::filesystem::absolute(temporary.path());
  std::ofstream(folder / "script") << "cd " << gnuplot_string(folder.string()) << '\n'
                                   << gnuplot_script(figure);
  if (!run_gnuplot(folder / "script", folder / "log")) {
    const std::string log = read_file(folder / "log");
    fail(
        "gnuplot could not draw {}. It must be version 5.4 or later, built with cairo. It "
        "said:\n{}",
        figure.name, log.substr(log.size() - std::min<size_t>(log.size(), 400)));
  }
  Drawing drawing{read_file(folder / "figure.pdf"), read_file(folder / "figure.svg")};
  // Browsers would blur the cells of a picture.
  drawing.svg.insert(drawing.svg.find("<svg") + 4, " style=\"image-rendering:pixelated\"");
  return drawing;
}

}  // namespace abstrata
