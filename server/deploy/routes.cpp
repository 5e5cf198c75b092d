#include "server/deploy/routes.h"

#include "server/http/error_page.h"

namespace cattery::deploy {

void Routes::serve(std::shared_ptr<http::Exchange> exchange) const {
  // An echo of the request would show a page's scripts the cookies that HttpOnly hides.
  if (exchange->request().method == "TRACE") {
    http::Fields fields;
    fields.add("Allow", http::kServerMethods);
    return http::send_error(*exchange, 405, "TRACE is not allowed.", std::move(fields));
  }
  const std::shared_ptr<const Table> table = table_;
  for (std::string_view path = exchange->request().target.path;;
       path = path.substr(0, path.rfind('/'))) {
    if (const auto route = table->find(path); route != table->end()) {
      return route->second->enter(std::move(exchange));
    }
    if (path.empty()) return http::send_error(*exchange, 404, "No app is deployed at this path.");
  }
}

void Routes::announce_shutdown() const {
  const std::shared_ptr<const Table> table = table_;
  for (const auto& [path, gate] : *table) gate->announce_shutdown();
}

void Routes::set(const std::string& context_path, Gate* gate) {
  const std::lock_guard lock(writing_);
  auto table = std::make_shared<Table>(*table_.load());
  table->erase(context_path);
  if (gate) table->emplace(context_path, gate);
  table_ = std::move(table);
}

}  // namespace cattery::deploy
