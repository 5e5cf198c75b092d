#include "server/core/fields.h"
#include "server/unload/repairs/jdk_state.h"
#include "server/unload/repairs/registries.h"

namespace cattery::unload::repairs {
namespace {

// Each keeps a generator for good, made by the provider that was first at the time.
constexpr const char* kRandomKeepers[] = {
    "com.sun.crypto.provider.SunJCE$SecureRandomHolder",
    "java.io.File$TempDirectory",
    "java.nio.file.TempFileHelper",
    "java.rmi.server.ObjID",
    "java.security.SecureRandom",
    "java.util.UUID$Holder",
    "jdk.internal.net.http.websocket.OpeningHandshake",
    "sun.security.jca.JCAUtil",
    "sun.security.jca.JCAUtil$CachedSecureRandomHolder",
    "sun.security.krb5.Confounder",
};

// In place, because compiled code has the value of a static final field built in.
void renew_random(const Object& random, std::string_view keeper, Remains& remains) {
  if (!random.is_a("java.security.SecureRandom")) return;
  const Object engine = random.field("secureRandomSpi");
  if (!remains.owns(engine)) return;
  const Object fresh = Object::class_named("java.security.SecureRandom").create("()V");
  if (remains.owns(fresh.field("secureRandomSpi"))) return;  // Its provider has been left in.
  random.set("threadSafe", std::int64_t{0});
  for (const char* name : {"secureRandomSpi", "provider", "algorithm"})
    random.set(name, fresh.field(name));
  remains.report("Replaced the random generator {} that {} had kept.", engine.type_name(), keeper);
}

}  // namespace

// Security.getProviders() would load the providers that nobody has used.
void remove_security_providers(Remains& remains) {
  const Object list = static_in_use("sun.security.jca.Providers", "providerList");
  for (const Object& config : list.field("configs").elements()) {
    const Object provider = config.field("provider");
    if (!remains.owns(provider)) continue;
    const Object name = provider.field("name");
    Object::class_named("java.security.Security")
        .call_static("removeProvider", "(Ljava/lang/String;)V", name);
    remains.report("Removed the security provider {} ({}).{}", name.text(), provider.type_name(),
                   overlap_advice(remains));
  }
}

void reset_secure_randoms(Remains& remains) {
  for (const char* name : kRandomKeepers) {
    const Object keeper = Object::class_in_use(name);
    if (!keeper) continue;
    for (const core::Field& field : core::declared_fields(keeper)) {
      if (field.is_static && field.is_reference())
        renew_random(keeper.static_field(field.name), name, remains);
    }
  }
  for (const Object& context :
       {static_in_use("sun.security.ssl.SSLContextImpl$DefaultSSLContextHolder", "sslContext"),
        static_in_use("javax.net.ssl.SSLContext", "defaultContext").field("contextSpi")}) {
    if (context.is_a("sun.security.ssl.SSLContextImpl$DefaultSSLContext"))
      renew_random(context.field("secureRandom"), "the default SSLContext", remains);
  }
}

}  // namespace cattery::unload::repairs
