#pragma once

#include <jni.h>

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "server/bridge/app_plan.h"
#include "server/bridge/handle_table.h"
#include "server/bridge/packer.h"
#include "server/mapping/mapper.h"
#include "server/mapping/static_files.h"

namespace cattery::bridge {

// What the host decides for one generation, alone or when its Java side asks. Any thread may use
// it once it has its mappings.
class ServletSite {
 public:
  // The number of the container's default servlet.
  static constexpr int kFileServlet = 0;

  explicit ServletSite(const AppPlan& plan);

  // Once, when the app's code can no longer change them.
  void set_mappings(mapping::Mappings mappings, bool has_request_listeners);
  // Before that, if the app has constraints or a way to log in. The patterns are valid and
  // distinct, and `free` says for each whether it lets anyone read.
  void set_constraints(const std::vector<std::string>& patterns, std::vector<bool> free);

  // The position of the pattern that matches `path` best; -1 if none does.
  int constraint_at(std::string_view path) const;

  mapping::Match match(std::string_view path, mapping::Dispatcher dispatcher) const;
  const mapping::Mapper& mapper() const { return mapper_.value(); }
  const mapping::StaticFiles& files() const { return files_; }

  // The answer to a client's request, if none of the app's code has a part in it.
  std::optional<mapping::StaticAnswer> answer_alone(const http::Request& request,
                                                    std::string_view path,
                                                    const mapping::Match& match) const;

 private:
  bool is_guarded(std::string_view method, std::string_view path, std::string_view welcome) const;

  mapping::StaticFiles files_;
  std::vector<std::string> welcome_files_;
  bool has_error_pages_;
  bool has_request_listeners_ = false;
  std::optional<mapping::Mapper> mapper_;
  std::optional<mapping::Mapper> constraints_;
  std::vector<bool> constraint_is_free_;
};

HandleTable<ServletSite>& servlet_sites();

// As Java's Router reads them.
void pack_route(Packer& packer, std::string_view path, const mapping::Match& match);
void pack_filters(Packer& packer, const std::vector<int>& filters);

// Binds the methods of cattery.servlet.Host.
void bind_site_natives(JNIEnv* env, jclass type);

}  // namespace cattery::bridge
