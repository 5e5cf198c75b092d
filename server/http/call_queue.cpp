#include "server/http/call_queue.h"

namespace cattery::http {

CallQueue::CallQueue(std::size_t workers, std::size_t most_waiting)
    : workers_(workers), reserve_((workers + 9) / 10), most_waiting_(most_waiting) {}

bool CallQueue::admits(Owner owner) const {
  const auto found = accounts_.find(owner);
  return found == accounts_.end() || (found->second.waiting.empty() && has_room(found->second));
}

void CallQueue::count(Owner owner, int change) {
  running_ += change;
  Account& account = accounts_[owner];
  account.running += change;
  if (account.is_unused()) accounts_.erase(owner);
}

bool CallQueue::push(Call& call) {
  std::deque<Call>& waiting = accounts_[call.owner].waiting;
  if (waiting.size() >= most_waiting_) return false;
  waiting.push_back(std::move(call));
  ++waiting_;
  return true;
}

std::optional<CallQueue::Call> CallQueue::pop() {
  if (empty()) return std::nullopt;
  Account* least = nullptr;
  for (auto& [owner, account] : accounts_) {
    if (!account.waiting.empty() && (!least || account.running < least->running)) least = &account;
  }
  if (!least || !has_room(*least)) return std::nullopt;
  return take_first(*least);
}

std::vector<CallQueue::Call> CallQueue::pop_overdue(Clock::time_point now) {
  std::vector<Call> overdue;
  for (auto& [owner, account] : accounts_) {
    while (!account.waiting.empty() && account.waiting.front().due <= now) {
      overdue.push_back(take_first(account));
    }
  }
  std::erase_if(accounts_, [](const auto& each) { return each.second.is_unused(); });
  return overdue;
}

bool CallQueue::has_room(const Account& account) const {
  return !full() || std::cmp_less(account.running, reserve_);
}

CallQueue::Call CallQueue::take_first(Account& account) {
  Call call = std::move(account.waiting.front());
  account.waiting.pop_front();
  --waiting_;
  return call;
}

}  // namespace cattery::http
