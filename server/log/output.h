#pragma once

#include <optional>
#include <string_view>

// Turns what Java code prints into entries of the server's log. Any thread may use it.
namespace cattery::log {

enum class Stream { out, error };

// The whole lines in `bytes` become one entry. The rest waits for its end. `app` may be empty.
void print(std::string_view app, Stream stream, std::string_view bytes);
// Gives up waiting for the ends of the lines of one app, or of all.
void end_lines(std::optional<std::string_view> app = std::nullopt);

}  // namespace cattery::log
