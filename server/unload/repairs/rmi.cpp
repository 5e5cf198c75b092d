#include "server/unload/repairs/jdk_state.h"
#include "server/unload/repairs/registries.h"

namespace cattery::unload::repairs {
namespace {

constexpr const char* kObjectTable = "sun.rmi.transport.ObjectTable";

Object remote_of(const Object& target) { return target.field("weakImpl").field("referent"); }

Object app_factory_of(const Object& endpoint, Remains& remains) {
  for (const char* name : {"ssf", "csf"}) {
    if (Object factory = remains.wrapped_in(endpoint.field(name))) return factory;
  }
  return {};
}

Object app_part_of_target(const Object& target, Remains& remains) {
  Object remote = remote_of(target);
  if (remains.owns(remote)) return remote;
  if (Object stub = target.field("stub"); remains.owns(stub)) return stub;
  const Object endpoints = target.field("exportedTransport").field("epList");
  const core::Synchronized lock(endpoints);
  return app_factory_of(endpoints.call("peekLast", "()Ljava/lang/Object;"), remains);
}

void unexport(const Object& target) {
  const core::Synchronized lock(static_in_use(kObjectTable, "tableLock"));
  if (target.number("removed") != 0) return;
  target.ask("unexport", "(Z)Z", true);
  Object::class_named(kObjectTable)
      .call_static("removeTarget", "(Lsun/rmi/transport/Target;)V", target);
}

Object bindings_of(const Object& remote) {
  return remote.is_a("sun.rmi.registry.RegistryImpl") ? remote.field("bindings") : Object();
}

void unbind_stubs(const Object& remote, Remains& remains) {
  const Object bindings = bindings_of(remote);
  for (const auto& [name, stub] : entries_of(bindings)) {
    if (!remains.owns(stub)) continue;
    remove_key(bindings, name);
    remains.report("Unbound \"{}\" from an RMI registry.", name.text());
  }
}

// Objects of the JDK's or a library's class, such as a registry, that were exported on the app's
// thread.
void settle_doubtful(const std::vector<Object>& targets, Remains& remains) {
  std::vector<Object> remotes;
  remotes.reserve(targets.size());
  for (const Object& target : targets) remotes.push_back(remote_of(target));
  const std::vector<bool> is_shared = held_by_others(
      remotes, {targets.front().type(), Object::class_named("sun.rmi.transport.WeakRef")}, remains);
  for (std::size_t i = 0; i < targets.size(); ++i) {
    const bool serves_others = bindings_of(remotes[i]).ask("size", "()I") > 0;
    if (is_shared[i] || serves_others) {
      targets[i].set("ccl", remains.loader().field("parent"));
      if (targets[i].has("acc")) targets[i].set("acc", Object());
      remains.report("Detached the shared RMI object {} from the app. It stays exported.",
                     remotes[i].type_name());
    } else {
      unexport(targets[i]);
      remains.report("Unexported the RMI object {}.{}", remotes[i].type_name(),
                     overlap_advice(remains));
    }
  }
}

// The JDK does this by itself for a fixed port, but keeps an anonymous one open for good.
void stop_listening(const Object& transport, Remains& remains) {
  const core::Synchronized lock(transport);
  const Object socket = transport.field("server");
  transport.set("server", Object());
  call_into_app(remains, [&] { socket.call("close", "()V"); });
}

void forget_endpoints(Remains& remains) {
  const Object endpoints = static_in_use("sun.rmi.transport.tcp.TCPEndpoint", "localEndpoints");
  for (const MapEntry& entry : entries_of(endpoints)) {
    const Object factory = app_factory_of(entry.key, remains);
    if (!factory) continue;
    remove_key(endpoints, entry.key);
    stop_listening(entry.value.call("peekLast", "()Ljava/lang/Object;").field("transport"),
                   remains);
    remains.report("Dropped the RMI endpoint of the socket factory {}.", factory.type_name());
  }
}

}  // namespace

void unexport_rmi_objects(Remains& remains) {
  std::vector<Object> targets;
  {
    const core::Synchronized lock(static_in_use(kObjectTable, "tableLock"));
    targets = values_of(static_in_use(kObjectTable, "objTable"));
  }
  std::vector<Object> doubtful;
  for (const Object& target : targets) {
    unbind_stubs(remote_of(target), remains);
    if (const Object code = app_part_of_target(target, remains)) {
      unexport(target);
      remains.report("Unexported the RMI object of {}.", code.type_name());
    } else if (remains.owns(target.field("ccl")) && remote_of(target)) {
      doubtful.push_back(target);
    }
  }
  if (!doubtful.empty()) settle_doubtful(doubtful, remains);
  forget_endpoints(remains);
}

}  // namespace cattery::unload::repairs
