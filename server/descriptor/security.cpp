#include <fmt/format.h>

#include "server/descriptor/declarations.h"
#include "server/descriptor/mappings.h"

namespace cattery::descriptor {
namespace {

std::vector<std::string> http_methods(const Element& collection, std::string_view child,
                                      WebApp& app) {
  std::vector<std::string> methods;
  for (const Element& method : collection.all(child)) {
    if (method.text.empty() || method.text.find_first_of(", \t\n") != std::string::npos) {
      method.fail(fmt::format("has {:?} where the name of one method belongs.", method.text));
    }
    if (method.text != upper_case(method.text)) {
      app.warnings.push_back(method.remark(fmt::format("has {:?}, which does not stand for {}.",
                                                       method.text, upper_case(method.text))));
    }
    methods.push_back(method.text);
  }
  return methods;
}

ResourceCollection read_collection(const Element& element, WebApp& app) {
  element.all("web-resource-name");
  ResourceCollection collection{checked_patterns(element, app),
                                http_methods(element, "http-method", app),
                                http_methods(element, "http-method-omission", app)};
  if (collection.url_patterns.empty()) {
    app.warnings.push_back(element.remark("has no <url-pattern>, and so guards nothing."));
  }
  if (!collection.http_methods.empty() && !collection.http_method_omissions.empty()) {
    element.fail("has both <http-method> and <http-method-omission>. Keep one kind.");
  }
  return collection;
}

SecurityConstraint read_constraint(const Element& element, WebApp& app) {
  SecurityConstraint constraint;
  for (const Element& collection : element.all("web-resource-collection")) {
    constraint.collections.push_back(read_collection(collection, app));
  }
  for (const Element& auth : element.all("auth-constraint")) {
    if (!constraint.roles) constraint.roles.emplace();
    for (const std::string& role : auth.texts("role-name")) constraint.roles->push_back(role);
  }
  if (const Element* data = element.find("user-data-constraint")) {
    constraint.transport_guarantee =
        data->require("transport-guarantee").one_of({"CONFIDENTIAL", "INTEGRAL", "NONE"});
  }
  for (const Element* stray : element.unread()) {
    if (stray->name == "description" || stray->name == "display-name") continue;
    stray->fail(
        "has no meaning here, so its <security-constraint> may guard less than it should. Check "
        "its spelling and its position.");
  }
  if (constraint.collections.empty()) {
    app.warnings.push_back(
        element.remark("has no <web-resource-collection>, and so guards nothing."));
  }
  return constraint;
}

LoginConfig read_login(const Element& element) {
  LoginConfig login;
  if (element.get<std::string>("auth-method")) {
    const std::string method =
        element.require("auth-method").one_of({"BASIC", "CLIENT-CERT", "DIGEST", "FORM", "NONE"});
    if (method != "NONE") login.auth_method = method;
  }
  login.realm_name = element.get<std::string>("realm-name");
  if (const Element* form = element.find("form-login-config")) {
    if (const Element* page = form->find("form-login-page")) login.form_login_page = page->path();
    if (const Element* page = form->find("form-error-page")) login.form_error_page = page->path();
  }
  return login;
}

}  // namespace

void read_security(const Element& root, WebApp& app) {
  for (const Element& role : root.all("security-role")) {
    for (const std::string& name : role.texts("role-name")) app.roles.push_back(name);
  }
  for (const Element& constraint : root.all("security-constraint")) {
    app.security_constraints.push_back(read_constraint(constraint, app));
  }
  if (const Element* login = root.find("login-config")) app.login_config = read_login(*login);
  app.deny_uncovered_http_methods = root.find("deny-uncovered-http-methods") != nullptr;
}

}  // namespace cattery::descriptor
