#include "server/unload/repairs/jdk_state.h"
#include "server/unload/repairs/registries.h"

namespace cattery::unload::repairs {
namespace {

constexpr const char* kServerFactory = "javax.management.MBeanServerFactory";

struct MBean {
  Object server;
  Object name;
  Object registered;  // A DynamicMBean.
  Object resource;    // What was handed to registerMBean.
};

std::vector<Object> mbean_servers() {
  const core::Synchronized lock(Object::class_in_use(kServerFactory));
  return static_in_use(kServerFactory, "mBeanServerList").elements();
}

Object repository_of(const Object& server) {
  if (!server.is_a("com.sun.jmx.mbeanserver.JmxMBeanServer")) return {};
  const Object interceptor = server.field("mbsInterceptor");
  return interceptor.has("repository") ? interceptor.field("repository") : Object();
}

// From the repository, since a server's own queries run the MBeans' code.
std::vector<MBean> all_mbeans() {
  std::vector<MBean> mbeans;
  for (const Object& server : mbean_servers()) {
    const Object all = repository_of(server).call(
        "query", "(Ljavax/management/ObjectName;Ljavax/management/QueryExp;)Ljava/util/Set;",
        Object(), Object());
    for (const Object& named : all.elements()) {
      const Object registered = named.field("object");
      const bool is_wrapper = registered.is_a("com.sun.jmx.mbeanserver.MBeanSupport");
      mbeans.push_back({server, named.field("name"), registered,
                        is_wrapper ? registered.field("resource") : registered});
    }
  }
  return mbeans;
}

// Not wrapped_in: one of the JDK's MBeans may hold the app's listener, or a value of the app's.
Object app_part_of_mbean(const Object& mbean, Remains& remains) {
  if (!mbean || remains.owns(mbean)) return mbean;
  if (mbean.is_a("javax.management.StandardMBean"))
    return app_part_of_mbean(mbean.field("mbean"), remains);
  if (mbean.is_a("javax.management.modelmbean.RequiredModelMBean")) {
    const Object managed = mbean.field("managedResource");
    return remains.owns(managed) ? managed : Object();
  }
  if (!mbean.is_a("com.sun.jmx.mbeanserver.MBeanSupport")) return {};
  for (const Object& part :
       {mbean.field("resource"), mbean.field("perInterface").field("mbeanInterface")}) {
    if (remains.owns(part)) return part;
  }
  return {};
}

// The object that keeps an MBean's listeners, if it is one of the JDK's kinds.
Object broadcaster_of(const Object& mbean) {
  if (mbean.is_a("javax.management.MBeanServerDelegate")) return mbean.field("broadcaster");
  if (mbean.is_a("javax.management.StandardEmitterMBean"))
    return broadcaster_of(mbean.field("emitter"));
  if (mbean.is_a("javax.management.modelmbean.RequiredModelMBean"))
    return mbean.field("generalBroadcaster");
  const bool keeps_them = mbean.is_a("javax.management.NotificationBroadcasterSupport") ||
                          mbean.is_a("sun.management.NotificationEmitterSupport");
  return keeps_them ? mbean : Object();
}

void remove_listeners_of(const Object& mbean, Remains& remains) {
  const Object broadcaster = broadcaster_of(mbean);
  if (!broadcaster || remains.owns(mbean)) return;
  for (const Object& info : broadcaster.field("listenerList").elements()) {
    const Object listener = info.field("listener");
    const bool is_wrapper =
        listener.is_a("com.sun.jmx.interceptor.DefaultMBeanServerInterceptor$ListenerWrapper");
    const Object given = is_wrapper ? listener.field("listener") : listener;
    const Object filter = info.field("filter");
    const Object handback = info.field("handback");
    if (!remains.owns(given) && !remains.owns(filter) && !remains.owns(handback)) continue;
    broadcaster.call("removeNotificationListener",
                     "(Ljavax/management/NotificationListener;"
                     "Ljavax/management/NotificationFilter;Ljava/lang/Object;)V",
                     listener, filter, handback);
    remains.report("Removed the notification listener {} from {}.", given.type_name(),
                   mbean.type_name());
  }
}

void unregister(const MBean& mbean, Remains& remains) {
  const Object repository = repository_of(mbean.server);
  const auto has_the_name = [&] {
    return mbean.registered ==
           repository.call("retrieve",
                           "(Ljavax/management/ObjectName;)Ljavax/management/DynamicMBean;",
                           mbean.name);
  };
  if (!has_the_name()) return;
  call_into_app(remains, [&] {
    mbean.server.call("unregisterMBean", "(Ljavax/management/ObjectName;)V", mbean.name);
  });
  if (!has_the_name()) return;
  // Its preDeregister has refused.
  repository.call(
      "remove",
      "(Ljavax/management/ObjectName;Lcom/sun/jmx/mbeanserver/Repository$RegistrationContext;)V",
      mbean.name, Object());
}

}  // namespace

void remove_jmx_listeners(Remains& remains) {
  for (const MBean& mbean : all_mbeans()) remove_listeners_of(mbean.resource, remains);
  // These can be had without any MBeanServer.
  remove_listeners_of(static_in_use("sun.management.ManagementFactoryHelper", "memoryMBean"),
                      remains);
  for (const Object& manager : static_in_use("sun.management.MemoryImpl", "mgrs").elements())
    remove_listeners_of(manager, remains);
}

void stop_jmx_connectors(Remains& remains) {
  const Object open =
      static_in_use("javax.management.remote.rmi.RMIConnectorServer", "openedServers");
  std::vector<Object> connectors;
  {
    const core::Synchronized lock(open);
    connectors = open.elements();
  }
  std::erase_if(connectors, [&](const Object& each) {
    return !remains.owns(each) && !remains.owns(each.field("defaultClassLoader"));
  });
  if (connectors.empty()) return;

  std::vector<Object> registries = {open, Object::class_named("sun.rmi.transport.Target")};
  for (const Object& connector : connectors) registries.push_back(connector.field("rmiServerImpl"));
  for (const Object& server : mbean_servers()) registries.push_back(repository_of(server));
  const std::vector<bool> is_shared = held_by_others(connectors, registries, remains);
  for (std::size_t i = 0; i < connectors.size(); ++i) {
    const Object& connector = connectors[i];
    if (is_shared[i] && !remains.owns(connector)) {
      const Object shared = remains.loader().field("parent");
      connector.set("defaultClassLoader", shared);
      connector.field("rmiServerImpl").set("cl", shared);
      remains.report("Gave a shared JMX connector server another class loader. It goes on.");
      continue;
    }
    call_into_app(remains, [&] { connector.call("stop", "()V"); });
    connector.set("defaultClassLoader", Object());
    for (const MBean& mbean : all_mbeans()) {
      if (mbean.resource == connector) unregister(mbean, remains);
    }
    remains.report("Stopped the JMX connector server on port {}.",
                   connector.field("address").number("port"));
  }
}

void unregister_mbeans(Remains& remains) {
  for (const MBean& mbean : all_mbeans()) {
    const Object code = app_part_of_mbean(mbean.registered, remains);
    if (!code || mbean.resource.is_a("javax.management.MBeanServerDelegate")) continue;
    unregister(mbean, remains);
    remains.report("Unregistered the MBean {}, a {}.{}",
                   mbean.name.call("getCanonicalName", "()Ljava/lang/String;").text(),
                   name_of(code), overlap_advice(remains));
  }
}

void release_mbean_servers(Remains& remains) {
  const Object platform =
      static_in_use("java.lang.management.ManagementFactory", "platformMBeanServer");
  for (const Object& server : mbean_servers()) {
    const bool is_plain = !!repository_of(server);
    const Object code = is_plain ? server.field("mBeanServerDelegateObject") : server;
    if (server == platform || !remains.owns(code)) continue;
    Object::class_named(kServerFactory)
        .call_static("releaseMBeanServer", "(Ljavax/management/MBeanServer;)V", server);
    remains.report("Released the MBeanServer that the app built with {}.", code.type_name());
  }
}

}  // namespace cattery::unload::repairs
