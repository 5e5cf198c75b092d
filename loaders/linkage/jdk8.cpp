#include "loaders/linkage/jdk8.h"

#include <algorithm>
#include <array>

namespace cattery::linkage {
namespace {

constexpr std::string_view kCorbaFix =
    "Add org.glassfish.corba:glassfish-corba-orb to WEB-INF/lib.";
constexpr std::string_view kJaxWsFix = "Add com.sun.xml.ws:jaxws-rt 2.3 to WEB-INF/lib.";
constexpr std::string_view kPublicApiFix = "Use the public API, or a newer version of the library.";

// The first that fits decides.
constexpr auto kHabits = std::to_array<Habit>({
    {"javax/xml/bind/", 11, "Add org.glassfish.jaxb:jaxb-runtime 2.3 and its API to WEB-INF/lib."},
    {"javax/activation/", 11, "Add com.sun.activation:jakarta.activation 1.2 to WEB-INF/lib."},
    {"javax/xml/ws/", 11, kJaxWsFix},
    {"javax/jws/", 11, kJaxWsFix},
    {"javax/xml/soap/", 11, "Add com.sun.xml.messaging.saaj:saaj-impl 1.5 to WEB-INF/lib."},
    {"org/omg/", 11, kCorbaFix},
    {"javax/rmi/CORBA/", 11, kCorbaFix},
    {"javax/rmi/PortableRemoteObject", 11, kCorbaFix},
    {"javax/activity/", 11, kCorbaFix},
    {"com/sun/xml/internal/", 11, "Use the same classes of JAXB or JAX-WS, without \"internal\"."},
    {"jdk/nashorn/", 15, "Add org.openjdk.nashorn:nashorn-core, and use org.openjdk.nashorn."},
    {"java/security/acl/", 14, "Use java.security.Principal and its relatives."},
    {"java/util/jar/Pack200", 14, "Use the Pack200 of org.apache.commons:commons-compress."},
    {"java/rmi/activation/", 17, "Export the objects with UnicastRemoteObject."},
    {"java/lang/Compiler", 21, "Remove the call, which did nothing."},
    {"sun/misc/BASE64", 9, "Use java.util.Base64."},
    {"sun/misc/Cleaner", 9, "Use java.lang.ref.Cleaner."},
    {"sun/misc/Service", 9, "Use java.util.ServiceLoader."},
    {"sun/reflect/Reflection", 11, "Use java.lang.StackWalker."},
    {"com/sun/image/codec/", 9, "Use javax.imageio.ImageIO."},
    {"com/sun/net/ssl/", 13, "Use javax.net.ssl."},
    {"sun/", 9, kPublicApiFix},
});

}  // namespace

const Habit* habit_of(std::string_view class_name) {
  const auto* found = std::ranges::find_if(
      kHabits, [&](const Habit& habit) { return class_name.starts_with(habit.prefix); });
  return found == kHabits.end() ? nullptr : found;
}

}  // namespace cattery::linkage
