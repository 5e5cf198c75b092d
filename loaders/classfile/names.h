#pragma once

#include <string>
#include <string_view>

// From the forms that a class file stores to those that people and Class.forName use.
namespace cattery::classfile {

// Modified UTF-8 spells NUL in two bytes, and a supplementary character as two surrogates.
// A surrogate without its partner becomes U+FFFD.
std::string to_utf8(std::string_view modified);

// "java/util/Map$Entry" gives "java.util.Map$Entry".
std::string binary_name(std::string_view internal_name);

// "Ljava/lang/String;" gives "java.lang.String". A primitive or an array keeps its descriptor.
std::string type_name(std::string_view descriptor);

// "java.lang.String" gives "java/lang/String.class".
std::string path_of(std::string_view binary_name);

}  // namespace cattery::classfile
