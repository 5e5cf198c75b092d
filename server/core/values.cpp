#include "server/core/values.h"

#include <boost/json/value.hpp>
#include <boost/locale/encoding_utf.hpp>

#include "server/core/calls.h"

namespace cattery::core {
namespace {

using boost::locale::conv::utf_to_utf;

// The JDK's classes that trees are made of. They are never unloaded.
struct TreeTypes {
  explicit TreeTypes(JNIEnv* jni) : env(jni) {}

  Global<jclass> global(const char* name) const { return {env, find_class(env, name).get()}; }
  jmethodID of(const Global<jclass>& type, const char* name, const char* signature) const {
    return method(env, type.get(), name, signature);
  }
  jmethodID value_of(const Global<jclass>& type, const char* signature) const {
    return static_method(env, type.get(), "valueOf", signature);
  }

  JNIEnv* env;  // For the initialisers below only.
  Global<jclass> string = global("java/lang/String");
  Global<jclass> boolean = global("java/lang/Boolean");
  Global<jclass> number = global("java/lang/Number");
  Global<jclass> integer = global("java/lang/Long");
  Global<jclass> real = global("java/lang/Double");
  Global<jclass> collection = global("java/util/Collection");
  Global<jclass> list = global("java/util/ArrayList");
  Global<jclass> map = global("java/util/Map");
  Global<jclass> ordered_map = global("java/util/LinkedHashMap");
  jmethodID box_boolean = value_of(boolean, "(Z)Ljava/lang/Boolean;");
  jmethodID box_integer = value_of(integer, "(J)Ljava/lang/Long;");
  jmethodID box_real = value_of(real, "(D)Ljava/lang/Double;");
  jmethodID boolean_value = of(boolean, "booleanValue", "()Z");
  jmethodID integer_value = of(number, "longValue", "()J");
  jmethodID real_value = of(number, "doubleValue", "()D");
  jmethodID new_list = of(list, "<init>", "()V");
  jmethodID add = of(collection, "add", "(Ljava/lang/Object;)Z");
  jmethodID to_array = of(collection, "toArray", "()[Ljava/lang/Object;");
  jmethodID new_map = of(ordered_map, "<init>", "()V");
  jmethodID put = of(map, "put", "(Ljava/lang/Object;Ljava/lang/Object;)Ljava/lang/Object;");
  jmethodID get = of(map, "get", "(Ljava/lang/Object;)Ljava/lang/Object;");
  jmethodID keys = of(map, "keySet", "()Ljava/util/Set;");
};

const TreeTypes& tree_types(JNIEnv* env) {
  static const auto* const types = new TreeTypes(env);
  return *types;
}

template <typename Visit>
void each_element(JNIEnv* env, jobject collection, Visit visit) {
  const auto array =
      take<jobjectArray>(env, env->CallObjectMethod(collection, tree_types(env).to_array));
  for (jsize i = 0, size = env->GetArrayLength(array.get()); i < size; ++i) {
    visit(take(env, env->GetObjectArrayElement(array.get(), i)).get());
  }
}

template <typename T>
T checked(JNIEnv* env, T result) {
  check(env);
  return result;
}

}  // namespace

Local<jstring> to_java_string(JNIEnv* env, std::string_view text) {
  const std::u16string units = utf_to_utf<char16_t>(text.data(), text.data() + text.size());
  return take<jstring>(env, env->NewString(reinterpret_cast<const jchar*>(units.data()),
                                           static_cast<jsize>(units.size())));
}

std::string from_java_string(JNIEnv* env, jstring text) {
  if (!text) return {};
  const jsize length = env->GetStringLength(text);
  std::u16string units(length, u'\0');
  env->GetStringRegion(text, 0, length, reinterpret_cast<jchar*>(units.data()));
  return utf_to_utf<char>(units);
}

std::string from_java_bytes(JNIEnv* env, jbyteArray bytes) {
  const jsize size = env->GetArrayLength(bytes);
  std::string copy(size, '\0');
  env->GetByteArrayRegion(bytes, 0, size, reinterpret_cast<jbyte*>(copy.data()));
  return copy;
}

Local<jbyteArray> to_java_bytes(JNIEnv* env, std::string_view bytes) {
  const auto size = static_cast<jsize>(bytes.size());
  auto array = take<jbyteArray>(env, env->NewByteArray(size));
  env->SetByteArrayRegion(array.get(), 0, size, reinterpret_cast<const jbyte*>(bytes.data()));
  return array;
}

Local<jobject> to_java_tree(JNIEnv* env, const boost::json::value& value) {
  const TreeTypes& types = tree_types(env);
  const auto box = [env](const Global<jclass>& type, jmethodID value_of, auto primitive) {
    return take(env, env->CallStaticObjectMethod(type.get(), value_of, primitive));
  };
  if (value.is_null()) return {};
  if (value.is_bool()) return box(types.boolean, types.box_boolean, value.get_bool());
  if (value.is_double()) return box(types.real, types.box_real, value.get_double());
  if (value.is_number()) return box(types.integer, types.box_integer, value.to_number<jlong>());
  if (value.is_string()) return {env, to_java_string(env, value.get_string()).release()};
  if (value.is_array()) {
    auto list = take(env, env->NewObject(types.list.get(), types.new_list));
    for (const auto& element : value.get_array()) {
      checked(env, env->CallBooleanMethod(list.get(), types.add, to_java_tree(env, element).get()));
    }
    return list;
  }
  auto map = take(env, env->NewObject(types.ordered_map.get(), types.new_map));
  for (const auto& member : value.get_object()) {
    const auto key = to_java_string(env, member.key());
    const auto element = to_java_tree(env, member.value());
    take(env, env->CallObjectMethod(map.get(), types.put, key.get(), element.get()));
  }
  return map;
}

boost::json::value from_java_tree(JNIEnv* env, jobject object) {
  if (!object) return nullptr;
  const TreeTypes& types = tree_types(env);
  const auto is = [&](const Global<jclass>& type) { return env->IsInstanceOf(object, type.get()); };
  if (is(types.string)) {
    return boost::json::string(from_java_string(env, static_cast<jstring>(object)));
  }
  if (is(types.boolean)) {
    return checked(env, env->CallBooleanMethod(object, types.boolean_value)) == JNI_TRUE;
  }
  if (is(types.real)) return checked(env, env->CallDoubleMethod(object, types.real_value));
  if (is(types.number)) return checked(env, env->CallLongMethod(object, types.integer_value));
  if (is(types.collection)) {
    boost::json::array array;
    each_element(env, object, [&](jobject item) { array.push_back(from_java_tree(env, item)); });
    return array;
  }
  if (!is(types.map)) throw std::invalid_argument("A tree holds an object of a foreign kind.");
  boost::json::object members;
  each_element(env, take(env, env->CallObjectMethod(object, types.keys)).get(), [&](jobject key) {
    const auto element = take(env, env->CallObjectMethod(object, types.get, key));
    members[from_java_tree(env, key).as_string()] = from_java_tree(env, element.get());
  });
  return members;
}

}  // namespace cattery::core
