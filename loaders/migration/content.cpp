#include "loaders/migration/content.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "loaders/classfile/reader.h"
#include "loaders/classfile/rewrite.h"
#include "loaders/migration/names.h"

namespace cattery::migration {
namespace {

constexpr std::string_view kSession = "jakarta/servlet/http/HttpSession";
constexpr std::string_view kRequest = "jakarta/servlet/http/HttpServletRequest";
constexpr std::string_view kRequestWrapper = "jakarta/servlet/http/HttpServletRequestWrapper";
constexpr std::string_view kResponse = "jakarta/servlet/http/HttpServletResponse";
constexpr std::string_view kResponseWrapper = "jakarta/servlet/http/HttpServletResponseWrapper";

// The methods that Servlet 6 removed, where another differs from them in name only.
constexpr auto kSuccessors = std::to_array<classfile::Redirect>({
    {kSession, "getValue", "getAttribute"},
    {kSession, "putValue", "setAttribute"},
    {kSession, "removeValue", "removeAttribute"},
    {kRequest, "isRequestedSessionIdFromUrl", "isRequestedSessionIdFromURL"},
    {kRequestWrapper, "isRequestedSessionIdFromUrl", "isRequestedSessionIdFromURL"},
    {kResponse, "encodeUrl", "encodeURL"},
    {kResponse, "encodeRedirectUrl", "encodeRedirectURL"},
    {kResponseWrapper, "encodeUrl", "encodeURL"},
    {kResponseWrapper, "encodeRedirectUrl", "encodeRedirectURL"},
});

constexpr std::array kPageEndings{".jsp", ".jspx", ".jspf", ".tag", ".tagx", ".tagf", ".xhtml"};

bool holds(std::string_view bytes, std::string_view part) {
  return bytes.find(part) != std::string_view::npos;
}

std::optional<std::string> convert_class(std::string_view path, std::string_view bytes,
                                         std::vector<std::string>& warnings) {
  if (!holds(bytes, "javax")) return std::nullopt;
  try {
    return classfile::rewrite(bytes, move_names, kSuccessors);
  } catch (const classfile::FormatError& error) {
    warnings.push_back(
        fmt::format("{} is not converted, since it is damaged: {}.", path, error.what()));
  } catch (const classfile::Unfit& error) {
    warnings.push_back(fmt::format(
        "{} is not converted, since {}. If the app needs it, build it for jakarta.servlet alone.",
        path, error.what()));
  }
  return std::nullopt;
}

// A descriptor can make a page of any file, and a page can include any file.
bool serves_as_page(std::string_view path, std::string_view bytes) {
  return is_page(path) || path.ends_with(".tld") || path.ends_with(".inc") || holds(bytes, "<%") ||
         holds(bytes, "<jsp:");
}

}  // namespace

bool is_page(std::string_view path) {
  return std::ranges::any_of(kPageEndings, [&](const char* end) { return path.ends_with(end); });
}

std::optional<std::string> convert_content(std::string_view path, std::string_view bytes,
                                           Audience audience, std::vector<std::string>& warnings) {
  if (audience == Audience::app && path.ends_with(".class")) {
    return convert_class(path, bytes, warnings);
  }
  // A binary format stores lengths and offsets, which a longer name would break.
  if (bytes.find('\0') != std::string_view::npos) return std::nullopt;
  if (audience == Audience::visitors && !serves_as_page(path, bytes)) return std::nullopt;
  return move_names(bytes);
}

}  // namespace cattery::migration
