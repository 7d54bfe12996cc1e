#include "network/learning/team.h"

#include <algorithm>
#include <exception>
#include <utility>

#include "core/stopwatch.h"
#include "system/threads.h"

namespace abstrata {

Learner::Learner(const Rbm& start, bool with_momentum) : rbm(start) {
  if (with_momentum) velocity.weights = Panels<float>(rbm.weights.rows(), start.units());
  velocity.visible_bias.resize(start.inputs());
  velocity.hidden_bias.resize(start.units());
}

Team::Team(Learner& learner, BatchStreams streams, size_t most_threads)
    : streams_(streams),
      copies_(std::min(thread_count(), most_threads) - 1, learner),
      current_replicas_(copies_.size() + 1),
      contention_(current_replicas_) {
  replicas_.push_back({learner, RoundedRbm(learner.rbm, learner.scale)});
  for (Learner& copy : copies_) replicas_.push_back({copy, model()});
}

void Team::for_each_share(size_t batch_rows, const std::function<void(Share&)>& work) {
  const size_t count = contention_.high() ? 1 : std::min(threads(), thread_count());
  for (size_t i = current_replicas_; i < count; ++i) {
    replicas_[i].learner = replicas_[0].learner;
    replicas_[i].model = model();
  }
  current_replicas_ = count;
  std::vector<Share>& shares = shares_of(batch_rows, count);
  on_each_thread([&](size_t thread) {
    for (Share& share : shares) {
      if (share.thread == thread) work(share);
    }
  });
}

void Team::for_each_replica(const std::function<void(Replica&)>& work) {
  on_each_thread([&](size_t thread) { work(replicas_[thread]); });
  contention_.record(std::exchange(seconds_, 0), std::exchange(working_seconds_, 0));
}

void Team::follow_learner() {
  Replica& first = replicas_.front();
  first.model.follow(first.learner.rbm);
  first.learner.scale = first.model.scale();
  current_replicas_ = 1;
}

std::vector<Share>& Team::shares_of(size_t batch_rows, size_t threads) {
  for (Division& division : divisions_) {
    if (division.batch_rows == batch_rows && division.threads == threads) return division.shares;
  }
  // Shares of at most 128 chains keep their fields in the cache through all the steps.
  const size_t chains = streams_.chains_for(batch_rows);
  const size_t count =
      std::min({threads * ((chains - 1) / (128 * threads) + 1), chains, batch_rows});
  std::vector<Share>& shares = divisions_.emplace_back(Division{batch_rows, threads}).shares;
  for (size_t i = 0; i < count; ++i) {
    const auto chains_on = [&](std::span<RandomLanes> streams, size_t size) {
      const size_t first = size * i / count;
      return Chains(replicas_[i % threads].model,
                    streams.subspan(first, size * (i + 1) / count - first));
    };
    shares.push_back({i % threads, batch_rows * i / count, chains * i / count,
                      chains_on(streams_.rows, batch_rows)});
    if (!streams_.chains.empty()) shares.back().own_chains = chains_on(streams_.chains, chains);
  }
  return shares;
}

// Unlike with `parallel_for`, an index keeps its thread from call to call, and so its data stays
// cached.
void Team::on_each_thread(const std::function<void(size_t thread)>& work) {
  const Stopwatch watch;
  std::exception_ptr failure;
  const auto attempt = [&](size_t thread) {
    try {
      work(thread);
    } catch (...) {
#pragma omp critical
      failure = std::current_exception();
    }
    if (thread == 0) working_seconds_ += watch.seconds();
  };
  if (current_replicas_ == 1) {
    attempt(0);
  } else {
#pragma omp parallel for schedule(static, 1)
    for (size_t thread = 0; thread < current_replicas_; ++thread) attempt(thread);
  }
  seconds_ += watch.seconds();
  if (failure) std::rethrow_exception(failure);
}

}  // namespace abstrata
