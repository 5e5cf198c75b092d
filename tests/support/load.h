#pragma once

#include <gtest/gtest.h>

#include <atomic>
#include <mutex>
#include <thread>

#include "tests/support/client.h"
#include "tests/support/process.h"

namespace cattery::test {

// Clients that each repeat one request, and note what goes wrong.
class Load {
 public:
  // `ask` returns the number of the release that answered, or throws.
  void add(const std::string& name, const std::function<int()>& ask) {
    clients_.emplace_back([this, name, ask](const std::stop_token& stop) {
      for (int count = 0; count < kMostRequests && !stop.stop_requested(); ++count) {
        try {
          const int oldest_allowed = serving;
          if (ask() < oldest_allowed) throw std::runtime_error("a replaced release answered");
        } catch (const std::exception& error) {
          const std::lock_guard lock(mutex_);
          failures_.push_back(name + ": " + error.what());
          return;
        }
        ++answered_;
        std::this_thread::sleep_for(std::chrono::milliseconds(2));  // The deploys need a core too.
      }
    });
  }

  bool goes_on() {
    const int before = answered_;
    return eventually([&] { return answered_ > before + 5 || has_failed(); }) && !has_failed();
  }

  std::vector<std::string> end() {
    clients_.clear();
    return failures_;
  }

  std::atomic<int> serving = 0;

 private:
  static constexpr int kMostRequests = 100'000;

  bool has_failed() {
    const std::lock_guard lock(mutex_);
    return !failures_.empty();
  }

  std::mutex mutex_;
  std::vector<std::string> failures_;
  std::atomic<int> answered_ = 0;
  std::vector<std::jthread> clients_;
};

inline const std::string& body_of(const Response& response) {
  if (response.status != 200) throw std::runtime_error(testing::PrintToString(response));
  return response.body;
}

}  // namespace cattery::test
