#pragma once

namespace abstrata {

/// The job's stop token. Once set it stays set. A signal handler may set it.
void request_stop();
bool stop_requested();

/// Throws `Stopped` after `request_stop`. For work that cannot be saved half done, and so goes on
/// past a time limit: the next run would only meet that limit at the same place.
void heed_stop_signal();

/// Requests a stop when this many seconds have passed.
void stop_after(double seconds);

}  // namespace abstrata
