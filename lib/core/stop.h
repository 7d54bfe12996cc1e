#pragma once

namespace abstrata {

/// The process's stop token. Once set it stays set.
void request_stop();
bool stop_requested();

/// Makes SIGTERM, SIGINT and SIGUSR1 request a stop. A second SIGINT ends the process at once.
void stop_on_signals();

/// Requests a stop when this many seconds have passed.
void stop_after(double seconds);

}  // namespace abstrata
