#pragma once

namespace abstrata {

/// The process's stop token. Once set it stays set.
void request_stop();
bool stop_requested();

/// Makes SIGTERM, SIGINT and SIGUSR1 request a stop. A second SIGINT ends the process at once.
void stop_on_signals();

/// Throws `Stopped` after such a signal. For work that cannot be saved half done, and so goes on
/// past a time limit: the next run would only meet that limit at the same place.
void heed_stop_signal();

/// Requests a stop when this many seconds have passed.
void stop_after(double seconds);

}  // namespace abstrata
