#pragma once

#include <stdexcept>
#include <string>

namespace cattery::deploy {

// Why a call on an app changed nothing. what() is for the user.
class Failure : public std::runtime_error {
 public:
  enum class Kind {
    bad_input,
    no_such_app,
    wrong_state,
    cannot_start,
    hung,         // It cannot start, and trying takes the whole start timeout.
    interrupted,  // The server is stopping.
  };

  Failure(Kind kind, const std::string& message) : std::runtime_error(message), kind_(kind) {}
  Kind kind() const { return kind_; }

 private:
  Kind kind_;
};

inline Failure server_is_stopping() {
  return {Failure::Kind::interrupted, "The server is stopping."};
}

inline Failure no_such_app(const std::string& name) {
  return {Failure::Kind::no_such_app,
          "No app is named \"" + name + "\". `cattery list` shows the ones that are deployed."};
}

}  // namespace cattery::deploy
