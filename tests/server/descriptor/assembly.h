#pragma once

#include <gmock/gmock.h>

#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "server/descriptor/context_xml.h"
#include "tests/support/archives.h"

namespace cattery::descriptor {

using Strings = std::vector<std::string>;
using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Not;

// A test fills `war`, and perhaps the jar in lib/ and the properties, then assembles it. The
// app's policy hides the package "hidden".
class AssemblyTest : public testing::Test {
 protected:
  WebApp assembled() const;
  std::string error() const;  // "accepted" if there is none.

  test::War war;
  test::Jar shared;
  Params properties;
  ContextSources contexts;
  std::vector<ServerFile> default_web_xmls;
};

// The binary name of a class nested in a fixture: annotated("Plain") or handled("Leaf").
std::string annotated(const std::string& name);
std::string handled(const std::string& name);

test::Jar fragment(std::string_view elements, std::string_view attributes = "");

std::string tag(std::string_view name, std::string_view content);
// `kind` is "servlet" or "filter".
std::string declare(const std::string& kind, std::string_view name, std::string_view class_name,
                    std::string_view more = "");
std::string map_to(const std::string& kind, std::string_view name, std::string_view pattern);
std::string param(std::string_view element, std::string_view name, std::string_view value);
std::string listener(std::string_view class_name);

}  // namespace cattery::descriptor
