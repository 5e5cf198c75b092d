#pragma once

#include <string>

#include "loaders/linkage/class.h"

// The things that findings speak of, as people name them.
namespace cattery::linkage {

// "com.shop.Cart"
std::string class_phrase(Symbol name);
// "Cart.add(String, int)", "new Cart(int)" or "Cart.total".
std::string member_phrase(Symbol holder, const Signature& member);
// Of a field, or of a method's result: "List" or "int[]".
std::string type_phrase(const Signature& member);
// "private", "protected" or "package-private".
std::string_view access_phrase(Access access);

// "guava-19.0.jar" or "WEB-INF/classes". Outside the app, the full path.
std::string source_phrase(const classpath::Source& source);
// The same for where a class lies, or else "the server" or "the JDK".
std::string place_phrase(const Class& type);
// "com.shop.Cart in cart.jar". The place of WEB-INF/classes goes without saying.
std::string located_phrase(const Class& type);

}  // namespace cattery::linkage
