#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <variant>

#include "server/http/message.h"

namespace cattery::http {

// A request's head, with what it asks of the connection.
struct RequestHead {
  Request request;
  bool expects_continue = false;
};

// The answer to a request that no handler will see.
struct Refusal {
  int status;
  std::string_view reason;  // Static text.
};

inline constexpr Refusal kUrlTooLong{414, "The URL is too long."};
inline constexpr Refusal kFieldsTooLarge{431, "The request's fields are too large."};
inline constexpr Refusal kUnclearLength{
    400, "The request does not state the length of its body in one clear way."};

// Puts a head together from pieces whose syntax a parser has checked, and applies the rules that
// hold in every version of HTTP. The first refusal counts.
class HeadBuilder {
 public:
  void start(std::string_view method, std::string_view target, int version);
  void add(std::string_view name, std::string_view value);
  void refuse(const Refusal& refusal);

  // All but the framing is filled in.
  std::variant<RequestHead, Refusal> finish();

 private:
  void check_host(std::string_view host);
  void check_length(std::string_view length);
  void check_coding(std::string_view coding);
  void check_expectation(std::string_view expectation);

  RequestHead head_;
  std::string wire_;
  int hosts_ = 0;
  int lengths_ = 0;
  std::optional<Refusal> refusal_;
};

}  // namespace cattery::http
