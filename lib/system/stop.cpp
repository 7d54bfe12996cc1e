#include "system/stop.h"

#include <atomic>
#include <cmath>

#include "core/checkpoint.h"
#include "core/stopwatch.h"

namespace abstrata {
namespace {

std::atomic<bool> stop_flag = false;
std::atomic<double> stop_deadline = INFINITY;

double seconds_running() {
  static const Stopwatch running;
  return running.seconds();
}

}  // namespace

void request_stop() { stop_flag = true; }

bool stop_requested() { return stop_flag || seconds_running() >= stop_deadline; }

void heed_stop_signal() {
  if (stop_flag) throw Stopped();
}

void stop_after(double seconds) { stop_deadline = seconds_running() + seconds; }

}  // namespace abstrata
