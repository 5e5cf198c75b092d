#include "server/unload/repairs/jdk_state.h"
#include "server/unload/repairs/registries.h"

namespace cattery::unload::repairs {
namespace {

// The app's own tree of loggers goes with its loader. These are in the server's tree or the JDK's.
std::vector<Object> lasting_loggers(const Object& manager) {
  std::vector<Object> loggers;
  for (const char* context : {"userContext", "systemContext"}) {
    for (const Object& reference : values_of(manager.field(context).field("namedLoggers"))) {
      if (Object logger = reference.field("referent")) loggers.push_back(std::move(logger));
    }
  }
  return loggers;
}

// The JDK keeps a plain twin of every custom level.
Object plain_level(const Object& level) {
  return Object::class_named("java.util.logging.Level")
      .call_static("findLevel", "(Ljava/lang/String;)Ljava/util/logging/Level;",
                   level.field("name"));
}

// Not wrapped_in: a MemoryHandler of somebody else's may hold records of the app's.
Object app_part_of_handler(const Object& handler, Remains& remains) {
  if (remains.owns(handler)) return handler;
  if (handler.is_a("java.util.logging.MemoryHandler"))
    return app_part_of_handler(handler.field("target"), remains);
  const bool is_plain_stream = handler.type_name() == "java.util.logging.StreamHandler";
  return is_plain_stream ? remains.wrapped_in(handler.field("output")) : Object();
}

class LoggerRepair {
 public:
  LoggerRepair(Object logger, Remains& remains) : logger_(std::move(logger)), remains_(remains) {}

  void run() {
    const Object settings = logger_.field("config");
    reset_filter_and_level(logger_, settings.field("filter"), settings.field("levelObject"));
    if (took("resource bundle", logger_.field("loggerBundle").field("userBundle"))) {
      logger_.set("loggerBundle", static_in_use("java.util.logging.Logger", "NO_RESOURCE_BUNDLE"));
    }
    for (const Object& handler : settings.field("handlers").elements()) {
      if (took("handler", app_part_of_handler(handler, remains_))) {
        remove_element(settings.field("handlers"), handler);
        call_into_app(remains_, [&] { handler.call("close", "()V"); });
      } else {
        reset_parts(handler);
      }
    }
  }

 private:
  bool took(std::string_view kind, const Object& part) {
    if (!remains_.owns(part)) return false;
    remains_.report("Took the {} {} off the shared logger \"{}\".", kind, name_of(part),
                    logger_.field("name").text());
    return true;
  }

  void reset_filter_and_level(const Object& holder, const Object& filter, const Object& level) {
    if (took("filter", filter)) holder.call("setFilter", "(Ljava/util/logging/Filter;)V", Object());
    if (took("level", level))
      holder.call("setLevel", "(Ljava/util/logging/Level;)V", plain_level(level));
  }

  void reset_parts(const Object& handler) {
    reset_filter_and_level(handler, handler.field("filter"), handler.field("logLevel"));
    const auto fresh = [](const char* type) { return Object::class_named(type).create("()V"); };
    if (took("formatter", handler.field("formatter")))
      handler.set("formatter", fresh("java.util.logging.SimpleFormatter"));
    if (took("error manager", handler.field("errorManager")))
      handler.set("errorManager", fresh("java.util.logging.ErrorManager"));
  }

  Object logger_;
  Remains& remains_;
};

}  // namespace

void remove_log_handlers(Remains& remains) {
  const Object manager = static_in_use("java.util.logging.LogManager", "manager");
  for (const Object& logger : lasting_loggers(manager)) LoggerRepair(logger, remains).run();
  for (const MapEntry& listener : entries_of(manager.field("listeners"))) {
    if (!remains.owns(listener.key)) continue;
    remove_key(manager.field("listeners"), listener.key);
    remains.report("Removed the logging configuration listener {}.", listener.key.type_name());
  }
}

}  // namespace cattery::unload::repairs
